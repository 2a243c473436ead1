"""Files as players, through the real commands."""

import hashlib
import json
import os
import re
import shutil
import sys

import pytest

from arena.features.kits.catalogue import KITS
from arena.features.kits.writing import first_program, write_kit
from arena.features.submissions.players import split_command
from games.registry import all_games, get_game
from tests.features.files.samples import PAPER, SHORT, moves_of
from tests.features.kits.counting import counting
from tests.support.connected import Program
from tests.support.server import SCRIPTS

ECHO = """
import json, sys
for line in sys.stdin:
    message = json.loads(line)
    print("thinking about", message["type"])
    if message["type"] == "start" and message["game"] != "attrition":
        print(json.dumps({"type": "ready", "id": message["id"]}), flush=True)
    if message["type"] == "turn":
        print(json.dumps({"type": "move", "id": message["id"], "move": sys.argv[1]}), flush=True)
"""
ONLY_THE_FUNCTION = {
    "windows.py": "\ufeff" + PAPER.replace("\n", "\r\n") + "if __name__ == '__main__':\n    input()\n",
    "bare.py": "def choose_move(mine, theirs, briefing):\n    return random.choice(MOVES[1:2])",
    "imports.py": "from helper import MOVE\ndef choose_move(*_): return MOVE",
    "script.js": "function chooseMove({ mine }) { console.log('{\"type\":\"fail\"}'); return 'PAPER' }",
    "common.js": "\ufeff#!/usr/bin/env node\nmodule.exports = { chooseMove: () => require('./helper.cjs') };",
    "module.mjs": "import move from './helper.cjs';\nimport {\n join } from 'node:path'\n"
    "export const chooseMove = async () => join(move);",
    "classes.rb": "def paper\n 'PAPER'\nend\nclass Mind\n def pick\n paper\n end\nend\n"
    "def choose_move(*)\n puts 1\n Mind.new.pick\nend",
}
WITH_DICE = {
    "a.py": "import random\nfirst = random.random()\n"
    "def choose_move(*_):\n    return random.choice(list(set(MOVES[: 2 + (first < 0.5)])))",
    "a.js": "function chooseMove() { return MOVES[Math.floor(Math.random() * 3)] }",
    "a.rb": "def choose_move(*)\n MOVES.sample\nend",
}


@pytest.mark.parametrize("kit", KITS, ids=lambda kit: kit.slug)
def test_a_whole_kit_plays_as_it_stands_and_its_matches_share_only_the_memory(arena, write, kit):
    """This kit would connect out. The sandbox's tests play those that would listen."""
    if not shutil.which(kit.command.split()[0]):
        pytest.skip(f"{kit.title} is not installed")
    source = write_kit(kit, get_game("dynamite"), "ada", "http://127.0.0.1:9", "secret")
    path = write(f"ada/{kit.filename}", counting(kit.slug)(source))
    result = arena.run("tournament", "dynamite", path, "house:rock", "--repeats", 3, *SHORT, "--json")
    assert result.returncode == 0 and "[ada] begun 3" in result.stderr, result.stderr
    matches = json.loads(result.stdout)["matches"]
    assert [it["score"] for match in matches for it in match["players"] if it["name"] == "ada"] == [6] * 3


@pytest.mark.parametrize("name", ONLY_THE_FUNCTION)
def test_a_file_needs_only_its_function_and_its_seat_records_its_hash(arena, write, name):
    write("helper.py", "MOVE = 'PAPER'")
    write("helper.cjs", "module.exports = 'PAPER';")
    path = write(name, ONLY_THE_FUNCTION[name])
    record = arena.run_json("match", "dynamite", path, "house:rock", *SHORT)
    assert moves_of(record) == ["PAPER"] * 6
    assert [player["code_hash"] for player in record["players"]] == [
        hashlib.sha256(path.read_bytes()).hexdigest(),
        "",
    ]


@pytest.mark.parametrize("game", all_games().values(), ids=lambda game: game.slug)
def test_the_editors_code_and_the_scripted_kits_play_every_game(arena, write, game):
    folder = write("field/editor.js", first_program(game)).parent
    for kit in KITS[:3]:
        write(f"field/{kit.slug}/{kit.filename}", write_kit(kit, game, "ada"))
    settings = [f"--set={key}={value}" for key, value in game.short_settings.items()]
    record = arena.run_json("tournament", game.slug, folder, *settings, "--format", "swiss", "--rounds", 1)
    assert (record["status"], len(record["standings"])) == ("finished", 4)
    assert not any(player["faults"] for match in record["matches"] for player in match["players"])


@pytest.mark.parametrize(("game", "move", "played"), [("dynamite", "PAPER", "PAPER"), ("attrition", "2", 2)])
def test_a_command_speaks_the_messages_on_its_standard_streams(arena, write, game, move, played):
    path = write("a, b.py", ECHO)
    record = arena.run_json("match", game, f"Ada=run:{sys.executable} '{path}' {move}", "house:random")
    assert (record["players"][0]["name"], record["players"][0]["faults"], moves_of(record)[0]) == (
        "Ada",
        0,
        played,
    )


@pytest.mark.parametrize("name", WITH_DICE)
def test_the_same_seed_and_files_play_the_same_matches_again(arena, write, name):
    path = write(name, WITH_DICE[name])

    def play(command, seed, *more):
        return arena.run_json(command, "rps", path, path, "--set", "throws=60", "--seed", seed, *more)

    def scores(*matches):
        return [tuple(player["score"] for player in match["players"]) for match in matches]

    first, again, other = (play("tournament", seed, "--repeats", 2)["matches"] for seed in (1, 1, 2))
    assert scores(*first) == scores(*again) != scores(*other) and len(set(scores(*first))) == 2
    assert scores(play("match", first[-1]["seed"])) == scores(first[-1])


def test_a_game_that_is_ranked_by_score_leads_with_the_total(arena, write):
    path = write("mean.py", "def choose_move(*_): return 'DEFECT'")
    words = "tournament", "dilemma", path, "house:grudger", "house:tit-for-tat", "--set", "noise=0"
    heading, _, *rows = arena.run(*words).stdout.splitlines()[2:]
    totals = [int(row.split()[2]) for row in rows]
    assert heading.split()[:3] == ["rank", "player", "total"] and "wins" not in heading
    assert totals == sorted(totals, reverse=True) and rows[2].split()[:2] == ["3", "mean"]


def test_check_passes_a_good_file_and_names_what_is_wrong_with_each_other(arena, write):
    good, bad = write("class/good.py", PAPER), write("class/bad.py", PAPER.replace("PAPER", "paper"))
    assert arena.run_json("check", "dynamite", good)["passed"]
    result = arena.run("check", "dynamite", bad.parent)
    assert result.returncode == 1 and re.search(
        r"(?s)bad +Moves are case sensitive.*good +passed", result.stdout
    )


def test_a_command_keeps_its_backslashes_on_windows(monkeypatch):
    with monkeypatch.context() as patched:
        patched.setattr(os, "name", "nt")
        words = split_command(r'C:\tools\box.exe --root "C:\My bots"', "--run-with")
    assert words == [r"C:\tools\box.exe", "--root", r"C:\My bots"]


def test_rpsls_takes_files(arena, write):
    players = f"{write('ada.py', PAPER)},bob={write('b.py', PAPER.replace('PAPER', 'ROCK'))}"
    result = arena.run("--players", players, program="rpsls")
    assert re.search(r"\| ada +\| +1 +\| +3 +\|\n\| bob ", result.stdout), result.stderr


def test_a_worse_result_can_fail_a_job(arena, write):
    paper, rock = write("paper.py", PAPER), write("rock.py", PAPER.replace("PAPER", "ROCK"))
    compare = ("--against", "each-other", "--fail-if-worse", "--set", "throws=3")
    assert [
        arena.run("compare", "rps", *pair, *compare).returncode for pair in ((rock, paper), (paper, rock))
    ] == [0, 1]
    gauntlet = ("gauntlet", "rps", rock, "--matches", 1, "--set", "throws=20", "--fail-under")
    assert [arena.run(*gauntlet, least).returncode for least in ("1", "90%")] == [0, 1]


def test_watch_plays_again_on_each_save_and_shows_what_changed(arena, write, tmp_path):
    path = write("a.py", PAPER)
    command = [SCRIPTS / "arena", "gauntlet", "rps", path, "--watch", "--matches", "1", "--set", "throws=10"]
    with Program(command, tmp_path, **arena.environment) as watching:
        watching.says("Waiting for the next save")
        path.write_text("def choose_move(:")
        watching.says(r"(?s)cannot play. SyntaxError.*Waiting")
        path.write_text(PAPER.replace("PAPER", "SCISSORS"))
        watching.says(r"rock +1-0-0 -> 0-0-1")
