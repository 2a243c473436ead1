"""The programs that play an author's file, driven on their standard streams."""

import json
import subprocess
import sys

import pytest

from arena.features.kits.catalogue import KITS
from arena.features.kits.writing import first_program, write_host, write_kit
from games.referee import Referee
from games.registry import all_games, get_game
from tests.games import ants

COMMANDS = {
    "python": [sys.executable, "-c"],
    "javascript": ["node", "--input-type=module", "-e"],
    "ruby": ["ruby", "-e"],
}
FILES = {"python": "bot.py", "javascript": "bot.js", "ruby": "bot.rb"}


@pytest.fixture
def play(tmp_path):
    def play(game, source, opponent, language="python", deadline=60, seat=0):
        """The file's answers in a match against these moves. A failure ends it."""
        referee = Referee(game, game.read_settings({}), 2, 0)
        rules, answers, opponent = referee.rules, [], list(opponent)
        (tmp_path / FILES[language]).write_text(source)
        command = [*COMMANDS[language], write_host(language, game), FILES[language]]
        with subprocess.Popen(command, cwd=tmp_path, stdin=-1, stdout=-1, text=True, bufsize=1) as host:

            def send(type_, **keys):
                message = {"type": type_, "id": f"{type_}.{referee.rounds_played}", "match": 1, **keys}
                host.stdin.write(json.dumps(message | {"deadline": deadline}) + "\n")
                return type_ == "result" or json.loads(host.stdout.readline())

            send("start", briefing=rules.briefing(seat, ("ada", "bob")), seed=1)
            while opponent and not referee.over:
                moves = [None, None]
                if seat in referee.to_move:
                    answers.append(send("turn", question=rules.question(referee.state, seat)))
                    if answers[-1]["type"] == "fail":
                        break
                    moves[seat] = answers[-1]["move"]
                if 1 - seat in referee.to_move:
                    moves[1 - seat] = opponent.pop(0)
                report = rules.report(referee.resolve(tuple(moves)), seat)
                send("result", round=referee.rounds_played, move=moves[seat], report=report)
        return answers

    return play


def moves(answers):
    return [answer.get("move", answer) for answer in answers]


CONNECTX = """
def height(grid, column, config):
    return sum(grid[row * config.columns + column] > 0 for row in range(config["rows"]))

def any_name(obs, config):
    print(obs.mark, obs["step"], obs.board[-7:], config.inarow)
    return max(range(config.columns), key=lambda column: height(obs.board, column, config))
"""


def test_a_connectx_agent_plays_four(play):
    answers = play(get_game("four"), CONNECTX, [5, 0, 0], seat=1)
    assert moves(answers) == [5, 5]
    assert answers[1]["printed"] == "2 3 [1, 0, 0, 0, 0, 1, 0] 4\n"


@pytest.mark.parametrize("parameters", ["observation, configuration", "observation"])
def test_a_kaggle_agent_plays_rock_paper_scissors(play, parameters):
    source = f"""def beat_the_last({parameters}):
    print(observation.reward, "lastOpponentAction" in observation)
    return (observation.lastOpponentAction + 1) % 3 if observation.step else 0"""
    answers = play(get_game("rps"), source, ["SCISSORS", "PAPER", "PAPER", "ROCK"])
    assert moves(answers) == ["ROCK", "ROCK", "SCISSORS", "SCISSORS"]
    assert [answer["printed"] for answer in answers] == ["0 False\n", "1 True\n", "0 True\n", "1 True\n"]


def test_a_misspelt_function_is_not_taken_for_an_agent(tmp_path):
    (tmp_path / "bot.py").write_text("def chose_move(mine, theirs): return 0")
    command = [*COMMANDS["python"], write_host("python", get_game("rps")), tmp_path / "bot.py"]
    assert (
        b"has no function named choose_move" in subprocess.run(command, input=b"", capture_output=True).stderr
    )


@pytest.mark.parametrize(
    "export", ["module.exports = new Bot();", "export default new Bot();", "exports.default = new Bot();"]
)
def test_a_softwire_bot_plays_dynamite(play, export):
    source = "class Bot { makeMove({ rounds }) { return rounds.at(-1)?.p2 ?? 'D' } }\n" + export
    answers = play(get_game("dynamite"), source, ["ROCK", "WATERBOMB", "ROCK"], "javascript")
    assert moves(answers) == ["DYNAMITE", "ROCK", "WATERBOMB"]


def test_a_file_looks_ahead_with_the_rules(play):
    source = """def choose_move(turn, history, briefing, position):
    return max(position.moves(), key=lambda move: (position.play(move).over, move == len(history) // 2))"""
    assert moves(play(get_game("four"), source, [6, 6, 6, 6])) == [0, 1, 2, 3]


def test_a_first_parameter_named_position_is_just_the_first_argument(play):
    source = "def choose_move(position, history, briefing): return position['legal_moves'][2]"
    assert moves(play(get_game("four"), source, [0])) == [2]


@pytest.mark.parametrize("language", ["python", "javascript"])
def test_the_kit_of_a_game_whose_moves_cannot_be_listed_plays(play, language):
    answers = play(ants.GAME, first_program(ants.GAME, language), [[], []], language)
    assert [len(move) for move in moves(answers)] == [3, 3]


def test_every_language_plays_the_example_move_where_moves_cannot_be_listed():
    for kit in KITS:
        code = [line for line in write_kit(kit, ants.GAME, "ada").splitlines() if "turn:" not in line]
        assert sum("example_move" in line for line in code) == 1


@pytest.mark.parametrize(
    ("language", "source"),
    [
        (
            "python",
            "def choose_move(*_):\n  while True:\n    try: sum(n for n in range(10**9))\n    except: pass",
        ),
        ("javascript", "function chooseMove() {\n\n  for (;;) try { console.log(1) } catch {}\n}"),
        ("javascript", "async function chooseMove() {\n\n  while (true) await 1;\n}"),
        ("ruby", "def choose_move(*)\n\n  loop { begin; 1000.times {}; rescue; end }\nend"),
    ],
)
def test_a_loop_that_catches_every_error_is_stopped_too(play, language, source):
    [answer] = play(get_game("rps"), source, ["ROCK"], language, deadline=0.3)
    assert answer["message"].startswith(f"{FILES[language]}, line ") and "endless loop" in answer["message"]


@pytest.mark.parametrize(
    ("value", "expected"),
    [("{'ROCK'}", "{'ROCK'}"), ("float('nan')", "ValueError"), ("{(1, 2): 3}", "TypeError")],
)
def test_a_value_that_json_cannot_hold_is_shown_or_named(play, value, expected):
    [answer] = play(get_game("four"), f"def choose_move(*_): print(end='\\ud83d'); return {value}", [0])
    assert expected in answer.get("message", answer.get("move")) and answer["printed"].startswith("?")


def test_a_rubys_classes_reach_its_methods_and_may_reopen_rubys_own(play):
    source = """class Array; def second; self[1]; end; end
def pick; Array.new(2, "PAPER").second; end
module Mind; class Part; def move; p 1; pick; end; end; end
def choose_move(*) Mind::Part.new.move end"""
    [answer] = play(get_game("rps"), source, ["ROCK"], "ruby")
    assert (answer["move"], answer["printed"]) == ("PAPER", "1\n")


@pytest.mark.parametrize("language", COMMANDS)
def test_a_host_fits_on_the_command_line_of_windows(language):
    for game in all_games().values():
        assert len(subprocess.list2cmdline([write_host(language, game)])) < 31_000
