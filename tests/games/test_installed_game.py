"""The guide's own example, built and installed as its reader would."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from games.authoring.packages import package_files
from tests.support.bots import SocketBot, reply
from tests.support.server import Arena

GUIDE = Path(__file__).parents[2] / "docs" / "new-game.md"


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    source, target = tmp_path_factory.mktemp("source"), tmp_path_factory.mktemp("installed")
    files = re.findall(r"^`(\S+)`:\n\n```\w+\n(.*?)^```", GUIDE.read_text(encoding="utf-8"), re.M | re.S)
    for name, text in [*files, ("undercut/__init__.py", "")]:
        (source / name).parent.mkdir(exist_ok=True)
        (source / name).write_text(text, encoding="utf-8")
    return install_package(source, target)


def install_package(source, target):
    uv = os.environ.get("UV") or shutil.which("uv")
    if not uv:
        pytest.skip("There is no uv on PATH")
    install = [
        uv,
        "pip",
        "install",
        "--offline",
        "--no-index",
        "--python",
        sys.executable,
        "--target",
        target,
        source,
    ]
    result = subprocess.run(install, capture_output=True, text=True, cwd=source)
    assert result.returncode == 0, result.stderr
    return target


@pytest.fixture
def arena(installed, tmp_path):
    with Arena(tmp_path / "home", PYTHONPATH=str(installed)) as arena:
        yield arena


def test_a_game_from_another_package_is_played_over_http_by_the_match_command(arena):
    with SocketBot(lambda request: reply(b'"FIVE"')) as bot:
        match = arena.run_json("match", "undercut", "house:champion", bot.url, "--set", "rounds=3")
    assert match["rounds"][0] == {"moves": ["FOUR", "FIVE"], "scores": [9, 0]}
    assert [(player["rank"], player["score"]) for player in match["players"]] == [(1, 27), (2, 0)]


def test_it_is_served_with_a_scouting_report_though_it_brings_no_habits(arena):
    match = arena.start().play("undercut", "house:champion", "house:random", rounds=500)
    report = arena.get(f"/api/bots/{match['players'][0]['bot']}/scouting")
    assert "After the opponent's five it plays four every time." in [
        p["sentence"] for p in report["patterns"]
    ]
    assert arena.request("GET", f"/matches/{match['id']}").ok


def test_new_game_writes_a_package_that_checks_installs_and_plays(tmp_path):
    source = tmp_path / "my package"
    with Arena(tmp_path / "home", PYTHONPATH=str(tmp_path / "installed")) as arena:
        assert arena.run("new-game", "Last  Stone", "-o", source).returncode == 0
        checked = arena.run("check-game", source)
        assert (checked.returncode, checked.stdout.splitlines()[-1]) == (0, "last-stone keeps the contract.")
        install_package(source, tmp_path / "installed")
        match = arena.run_json("match", "last stone", "house:champion", "house:random", "--set", "heaps=2")
        assert sum(move["take"] for played in match["rounds"] for move in played["moves"] if move) == 7

        rules = source / "arena_last_stone" / "game.py"
        rules.write_text(rules.read_text().replace("[seat] = state.to_move", "seat = state.turn"))
        checked = arena.run("check-game", source)
        assert checked.returncode == 1
        assert re.search(r"FAILED.*\n.*no attribute 'turn' \(in play, game.py line \d+\)", checked.stdout)
        for name, cause in (
            ("Four", "already"),
            ("7 up", "starts with a letter"),
            ("other", "exists already"),
        ):
            refused = arena.run("new-game", name, "-o", source)
            assert (refused.returncode, cause in refused.stderr) == (2, True)


def test_the_guide_shows_the_nim_that_new_game_writes_and_it_is_short():
    code = package_files("nim")["arena_nim/game.py"].split("\n", 2)[2]
    assert code in GUIDE.read_text(encoding="utf-8")
    assert len([line for line in code.splitlines() if line]) <= 40
