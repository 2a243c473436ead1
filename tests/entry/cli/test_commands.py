import json
import signal
import socket
import sqlite3
import stat
import sys
from contextlib import closing

import psutil
import pytest

from arena.entry.cli.main import all_commands
from tests.support import processes
from tests.support.bots import SocketBot, plays, unused_url
from tests.support.server import Arena
from tests.support.waiting import is_gone, wait_for


def test_the_same_seed_gives_the_same_match_and_no_seed_another(arena):
    words = "match", "dynamite", "house:random", "house:random", "--set", "max_rounds=50"
    first, second, third = (
        arena.run_json(*words, *seed)["rounds"] for seed in (["--seed", 1], ["--seed", 1], [])
    )
    assert first == second != third


def test_a_forfeit_is_a_played_match_and_its_cause_is_printed(arena):
    result = arena.run("match", "RSPLS", f"[bold]ada={unused_url()},", "--set", "Best-Of=3", "house:random")
    assert result.returncode == 0
    assert "random wins" in result.stdout and "[bold]ada, start: no-connection" in result.stdout


@pytest.mark.parametrize(
    ("words", "named"),
    [
        (["match", "chess", "a", "b"], "dynamite"),
        (["match", "dynamite", "house:rock", "house:nobody"], "random"),
        (["match", "dynamite", "house:rock", "house:rock", "--set", "7"], "KEY=VALUE"),
        (["match", "dynamite"], "PLAYER"),
        (["macth"], "match"),
        (["new", "rps", "--output", "/dev/null/bot.py"], "/dev/null"),
        (["serve", "--port", "http"], "65535"),
        (["worker"], "REDIS_URL"),
    ],
)
def test_a_wrong_call_exits_2_with_one_line(tmp_path, words, named):
    result = Arena(tmp_path / "home", DATABASE_URL="").run(*words)
    assert (result.returncode, result.stdout, result.stderr.count("\n")) == (2, "", 1)
    assert named in result.stderr


def test_every_command_gives_its_help_without_touching_the_data(tmp_path):
    (tmp_path / "home").mkdir()
    arena = Arena(tmp_path / "home", DATABASE_URL="")
    overview = " ".join(arena.run("--help").stdout.split())
    for name, summary in all_commands().items():
        assert f"{name} {summary[:20]}" in overview and f"usage: arena {name}" in arena.run(name, "-h").stdout
    assert not (arena.home / "arena.sqlite3").stat().st_size


def test_a_command_waits_for_a_bot_that_the_server_is_using(arena):
    arena.start()
    with SocketBot(plays("dynamite", "ROCK")) as bot:
        body = {
            "game": "dynamite",
            "players": [bot.url, "house:rock"],
            "settings": {"max_rounds": 30},
            "pace": 10,
        }
        arena.post("/api/matches", body)
        wait_for(lambda: bot.calls)
        arena.run_json("match", "dynamite", bot.url, "house:rock", "--set", "max_rounds=2")
    assert bot.calls == [
        call for rounds in (30, 2) for call in ["POST /start", *["GET /move", "POST /move"] * rounds]
    ]


def test_the_first_serve_needs_no_set_up_keeps_secrets_private_and_stops_on_ctrl_c(tmp_path):
    (tmp_path / "home").mkdir()
    with Arena(tmp_path / "home", fork=False, DATABASE_URL="").start() as arena:
        assert f"http://localhost:{arena.port}\n" in arena.output
        match = arena.play("dynamite", "house:rock", "house:random")
        for name in ("secret-key", "arena.sqlite3", "arena.sqlite3-wal"):
            assert stat.S_IMODE((arena.home / name).stat().st_mode) == 0o600
        children = psutil.Process(arena.process.pid).children()
        for process in (arena.process, *arena.workers()):
            process.send_signal(signal.SIGINT)
        assert arena.process.wait(30) == 0
        assert "Traceback" not in arena.output
        wait_for(lambda: all(map(is_gone, children)))
        assert arena.start().get(f"/api/matches/{match['id']}") == match


def test_a_busy_port_and_a_second_server_get_plain_messages(tmp_path):
    with Arena(tmp_path / "home", DATABASE_URL="") as arena:
        with socket.create_server(("127.0.0.1", 0)) as taken:
            busy = arena.run("serve", "--no-browser", "--host", "127.0.0.1", "--port", taken.getsockname()[1])
        second = arena.start().run("serve", "--no-browser", "--host", "127.0.0.1", "--port", 0)
        assert (busy.returncode, second.returncode) == (2, 2)
        assert "is in use" in busy.stderr and busy.stderr.count("\n") == 1
        assert f"already running on this data, at http://localhost:{arena.port}" in second.stderr
        assert arena.play("rpsls", "house:random", "house:random")["status"] == "finished"


def test_login_prints_a_link_to_the_running_server(server):
    assert server.run("login").stdout.startswith(f"http://localhost:{server.port}/login/")


def test_manage_py_has_arenas_commands_beside_djangos(arena):
    def manage(*words):
        return processes.run([sys.executable, processes.MANAGE, *words], arena.environment)

    assert (
        json.loads(manage("match", "rpsls", "house:random", "house:random", "--json").stdout)["game"]
        == "rpsls"
    )
    assert "no issues" in manage("check").stdout
    assert manage("makemigrations", "--check").returncode == 0
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert f"Port {port} is in use" in manage("runserver", f"127.0.0.1:{port}", "--no-browser").stderr


def test_data_from_a_newer_arena_is_refused_untouched(tmp_path):
    arena = Arena(tmp_path / "home", DATABASE_URL="")
    with closing(sqlite3.connect(arena.home / "arena.sqlite3")) as database, database:
        database.execute(
            "INSERT INTO django_migrations (app, name, applied) VALUES ('matches', '9999_later', '')"
        )
    result = arena.run("token")
    assert result.returncode == 2 and "newer Arena" in result.stderr
