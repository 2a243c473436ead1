"""Nothing stored is lost: not by stopping, a power cut, a damaged file, a read-only folder or a full disk."""

import os
import random
import shutil
import signal
import socket
import sqlite3
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress

import psutil
import pytest
import requests

from tests.support.server import SCRIPTS, Arena
from tests.support.waiting import is_gone, wait_for

MATCH = ("match", "rpsls", "house:rock", "house:random")
SERVE = ("serve", "--no-browser", "--host", "127.0.0.1", "--port", "0")


@pytest.fixture
def arena(tmp_path):
    with Arena(tmp_path / "home", DATABASE_URL="") as arena:
        yield arena


def matches_in_the_main_file(arena):
    copy = shutil.copy(arena.home / "arena.sqlite3", arena.home.parent / "copy.sqlite3")
    with closing(sqlite3.connect(copy)) as database:
        return database.execute("SELECT count(*) FROM matches_match WHERE status = 'finished'").fetchone()[0]


def assert_one_line(result, *words):
    assert (result.returncode, result.stderr.count("\n")) == (2, 1), result.stderr
    assert all(word in result.stderr for word in words), result.stderr


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP], ids=lambda it: it.name)
def test_after_a_stop_the_main_file_alone_holds_every_match(arena, number):
    arena.start()
    for _ in range(3):
        arena.play("rpsls", "house:random", "house:rock")
    for process in (arena.process, *arena.workers()):
        process.send_signal(number)
    assert arena.process.wait(60) == 0 and "Traceback" not in arena.output
    assert matches_in_the_main_file(arena) == 3


def test_after_a_command_the_main_file_alone_holds_its_matches(arena):
    arena.run_json("tournament", "rpsls", "a=house:rock", "b=house:random", "c=house:random")
    assert matches_in_the_main_file(arena) == 3


def test_every_commit_is_synced_to_the_disk(arena):
    ask = "from django.db import connection\nprint(*connection.cursor().execute('PRAGMA {}').fetchone())"
    assert arena.python(ask.format("synchronous") + "\n" + ask.format("fullfsync")).split() == ["2", "1"]


def test_ctrl_c_stops_the_server_with_requests_in_flight(arena):
    """One waits for a bot that never answers, and others keep coming."""

    def keep_asking():
        with suppress(requests.RequestException), requests.Session() as visitor:
            visitor.trust_env = False
            for _ in range(5000):
                visitor.get(arena.url, timeout=60)

    arena.start()
    with socket.create_server(("127.0.0.1", 0)) as silent, ThreadPoolExecutor(5) as threads:
        body = {"url": f"127.0.0.1:{silent.getsockname()[1]}", "game": "rpsls"}
        for _ in range(4):
            threads.submit(keep_asking)
        threads.submit(arena.request, "POST", "/api/bots/by-url", body, arena.token)
        silent.settimeout(60)
        children = psutil.Process(arena.process.pid).children()
        with silent.accept()[0]:
            arena.process.send_signal(signal.SIGINT)
            try:
                assert arena.process.wait(30) == 0
            finally:
                arena.process.kill()
    wait_for(lambda: all(map(is_gone, children)))
    assert "Traceback" not in arena.output


def first_page_of(path, table):
    with closing(sqlite3.connect(path)) as database:
        (page,) = database.execute("SELECT rootpage FROM sqlite_master WHERE name = ?", [table]).fetchone()
    return (page - 1) * 4096


def overwrite(path, offset):
    with path.open("r+b") as file:
        file.seek(offset)
        file.write(random.Random(1).randbytes(4096))


def store_broken_text(path):
    with closing(sqlite3.connect(path)) as database, database:
        database.execute("UPDATE matches_seat SET name = CAST(x'ff' AS TEXT)")
        database.execute("UPDATE bots_bot SET strategy = CAST(x'ff' AS TEXT) WHERE id = 1")


DAMAGE = {
    "header": lambda path: overwrite(path, 0),
    "cut short": lambda path: os.truncate(path, path.stat().st_size // 2),
    "the matches' table": lambda path: overwrite(path, first_page_of(path, "matches_match")),
    "text": store_broken_text,
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_database_is_named_and_an_import_replaces_it_but_keeps_it(arena, tmp_path, damage):
    played = arena.run_json(*MATCH)
    arena.run("export", tmp_path / "backup").check_returncode()
    DAMAGE[damage](database := arena.home / "arena.sqlite3")

    assert_one_line(arena.run(*MATCH), str(database), "is damaged", "arena import --replace")
    damaged = database.read_bytes()
    imported = arena.run("import", "--replace", tmp_path / "backup")
    assert imported.returncode == 0, imported.stderr
    [kept] = arena.home.glob("arena-damaged-*.sqlite3")
    assert kept.read_bytes() == damaged and str(kept) in imported.stdout
    assert database.stat().st_mode & 0o777 == 0o600
    assert arena.run_json(*MATCH)["id"] == played["id"] + 1


def test_a_damaged_database_stays_in_place_if_the_import_fails_or_lacks_replace(arena, tmp_path):
    overwrite(database := arena.home / "arena.sqlite3", 0)
    damaged = database.read_bytes()
    (tmp_path / "notes").write_text("no export")
    assert_one_line(arena.run("import", tmp_path / "notes"), "is damaged", "--replace")
    assert_one_line(arena.run("import", "--replace", tmp_path / "notes"), "Nothing was changed")
    assert_one_line(arena.run(*SERVE), "is damaged")
    assert database.read_bytes() == damaged and not list(arena.home.glob("arena-damaged-*"))


def test_a_server_that_meets_damage_says_so_once_and_is_not_imported_over(arena, tmp_path):
    played = arena.run_json(*MATCH)
    arena.run("export", tmp_path / "backup").check_returncode()
    overwrite(database := arena.home / "arena.sqlite3", first_page_of(database, "matches_recording"))
    arena.start()
    for _ in range(3):
        refused = arena.request("GET", f"/api/matches/{played['id']}?rounds=true")
        assert refused.status_code == 503 and "is damaged" in refused.json()["detail"]
    assert "Traceback" not in arena.output and arena.output.count("is damaged") <= 1
    assert_one_line(arena.run("import", "--replace", tmp_path / "backup"), "Stop that server")


def on_its_own_disk(arena, prepare, *words):
    """Runs a command with a small disk as its home, after the shell line `prepare` has run there."""
    disk = arena.home.parent / "disk"
    disk.mkdir(exist_ok=True)
    unshare = ["unshare", "--mount", *["--map-root-user"] * (os.geteuid() != 0)]
    if not shutil.which("unshare") or subprocess.run([*unshare, "true"]).returncode:
        pytest.skip("This system cannot give a test a disk of its own")
    script = f'mount -t tmpfs -o size=4m disk "$ARENA_HOME"; cd "$ARENA_HOME"; {prepare}; exec "$@"'
    return subprocess.run(
        [*unshare, "sh", "-ec", script, "sh", SCRIPTS / "arena", *words],
        env=arena.environment | {"ARENA_HOME": str(disk), "DATA": str(arena.home)},
        capture_output=True,
        text=True,
        timeout=120,
    )


COPY = 'cp "$DATA"/* .'
FILL = "cat /dev/zero >filler 2>&- || true"


@pytest.mark.parametrize("words", [SERVE, MATCH], ids=lambda words: words[0])
@pytest.mark.parametrize(
    ("prepare", "message"),
    [
        ('mount -o remount,ro "$PWD"', "is read-only"),
        (f'{COPY}; mount -o remount,ro "$PWD"', "is read-only"),
        (FILL, "disk is full"),
        (f"{FILL}; truncate -s -100K filler", "disk is full"),
        (f"{COPY}; {FILL}", "disk is full"),
    ],
    ids=["new and read-only", "read-only", "new and full", "full while migrating", "full"],
)
def test_a_read_only_home_and_a_full_disk_each_get_one_plain_message(arena, prepare, message, words):
    (arena.home / "secret-key").write_text("a key")
    assert_one_line(on_its_own_disk(arena, prepare, *words), message)
