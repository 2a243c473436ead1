"""Whatever goes wrong with a file costs that bot alone, and is said plainly."""

import json
import signal

import psutil
import pytest

from tests.features.files.samples import PAPER, SHORT, before_paper
from tests.support.connected import Program
from tests.support.server import SCRIPTS, wait_for


@pytest.mark.parametrize(
    ("name", "code", "words"),
    [
        ("a.py", before_paper("theirs[-1]"), "a.py, line 3: IndexError"),
        (
            "a é.js",
            "function chooseMove({ mine }) {\n  return mine.length ? 'PAPER' : missing();\n}",
            "a é.js, line 2: ReferenceError",
        ),
        ("a.rb", "def choose_move(mine, *)\n  mine.last.size && 'PAPER'\nend", "a.rb, line 2: NoMethodError"),
        ("a.py", before_paper("if not mine: return {'ROCK'}"), "The reply is no move"),
    ],
)
def test_a_mistake_is_one_fault_with_its_file_and_line(arena, write, name, code, words):
    result = arena.run("match", "dynamite", write(name, code), "house:rock", *SHORT)
    assert result.returncode == 0 and "round 1: " in result.stdout and words in result.stdout
    assert "round 2" not in result.stdout and "after 6 rounds" in result.stdout


@pytest.mark.parametrize(("rounds", "faults"), [("== 1", 1), (">= 1", 3)])
def test_an_endless_loop_is_a_fault_and_three_in_a_row_forfeit(arena, write, rounds, faults):
    path = write("a.py", before_paper(f"while len(mine) {rounds}: pass"))
    record = arena.run_json("match", "dynamite", path, "house:rock", *SHORT, "--set", "deadline=0.3")
    assert (record["players"][0]["faults"], record["players"][0]["forfeited"]) == (faults, faults == 3)


@pytest.mark.parametrize(
    ("name", "code", "words"),
    [
        ("a.py", "x = 1\ndef choose_move(:", "SyntaxError: invalid syntax (a.py, line 2)"),
        ("a.py", "\nimport missing_package", "a.py, line 2: ModuleNotFoundError"),
        ("a.py", "def chose_move(): pass", "a.py has no function named choose_move"),
        ("a.js", "\nfunction chooseMove( {;", "a.js, line 2: SyntaxError"),
        ("a.rb", "def choose_move\n 1 +* 2\nend", "a.rb, line 2: SyntaxError"),
        ("a.rb", "", "a.rb has no method named choose_move"),
        ("a.go", "package main", "a.go is no whole kit"),
        ("a.txt", PAPER, "run:COMMAND"),
    ],
)
def test_a_file_that_cannot_load_is_refused_with_the_cause(arena, write, name, code, words):
    result = arena.run("match", "dynamite", write(name, code), "house:rock")
    assert result.returncode == 2 and words in result.stderr.splitlines()[-1]


@pytest.mark.parametrize("command", ["match", "tournament", "compare", "gauntlet", "check"])
def test_a_missing_file_is_said_to_be_missing(arena, command):
    result = arena.run(
        command, "dynamite", "bot.py", *["house:rock"] * (command not in ("gauntlet", "check"))
    )
    assert result.returncode == 2 and "There is no file bot.py" in result.stderr


def test_a_folder_is_a_field_in_which_each_bots_trouble_is_its_own(arena, write):
    write("class/Zoe\u0308 Ng, A_123_assignsubmission_file_/work/bot.py", "from parts import choose_move")
    write("class/Zoe\u0308 Ng, A_123_assignsubmission_file_/work/parts.py", PAPER)
    write("class/__MACOSX/._bot.py", "")
    write("class/random.py", "def choose_move(:")
    write("class/never moves.py", before_paper("1 / 0"))
    write("class/empty/notes.pdf", "")
    write("class/crash.py", before_paper("len(mine) == 4 and os._exit(1)"))
    folder = write("class/flood.py", before_paper("while len(mine) >= 4: print('x' * 1000)")).parent
    result = arena.run("tournament", "dynamite", folder, "--set", "max_rounds=9,deadline=0.2", "--json")
    record = json.loads(result.stdout)
    assert [it["name"] for it in record["left_out"]] == ["empty", "never moves", "random"]
    assert "never moves is left out. never moves.py, line 3: ZeroDivisionError" in result.stderr
    assert (record["standings"][0]["name"], record["standings"][0]["wins"]) == ("Zoë Ng, A", 2)
    players = [player for match in record["matches"] for player in match["players"]]
    assert {player["name"] for player in players if player["forfeited"]} == {"crash", "flood"}
    assert len(result.stderr) < 100_000


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGKILL, None])
def test_no_child_outlives_the_command(arena, write, tmp_path, ending):
    code = "import os, subprocess\nprint('pids', os.getpid(), subprocess.Popen(['sleep', '100']).pid)\n"
    path = write("a.py", code + before_paper("time.sleep(100)" if ending else "pass"))
    command = [
        SCRIPTS / "arena",
        "match",
        "dynamite",
        path,
        "house:rock",
        "--set",
        "deadline=60,max_rounds=3",
    ]
    (temporary := tmp_path / "temporary").mkdir()
    with Program(command, tmp_path, **arena.environment | {"TMPDIR": str(temporary)}) as program:
        pids = [int(pid) for pid in program.says(r"pids (\d+) (\d+)", times=2)]
        if ending:
            program.process.send_signal(ending)
        program.process.wait(60)

    def is_running(pid):
        try:
            return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return False

    wait_for(lambda: not any(map(is_running, pids)) and not any(temporary.iterdir()))


def test_a_child_gets_none_of_arenas_settings(arena, write):
    arena.environment |= {"ARENA_TOKEN": "secret", "OWN_KEY": "theirs"}
    code = before_paper(
        "print([it for it in os.environ if it.startswith(('ARENA', 'DJANGO', 'DATABASE', 'OWN_'))])"
    )
    assert "[a] ['OWN_KEY']" in arena.run("check", "dynamite", write("a.py", code)).stderr
