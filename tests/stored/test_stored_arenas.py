import gzip
import json
import re
import sqlite3
import sys
from contextlib import closing
from pathlib import Path

import pytest

from tests.support import processes
from tests.support.server import Arena
from tests.support.waiting import wait_for

HERE = Path(__file__).parent
PORT = re.compile(r"http://[^/]+(?=/class/)")
each_release = pytest.mark.parametrize(
    "stored", sorted(path.parent for path in HERE.glob("*/expected.json")), ids=lambda path: path.name
)
# A war that nobody steps for an hour is void, and the stored one was last stepped when it was stored.
STOP_THE_HOUR = "UPDATE matches_match SET stepped_at = NULL"


def holds(found, expected):
    """Later versions may add keys and reword a tournament's rules, and change nothing else."""
    if isinstance(expected, dict):
        return all(key in found and (key == "rules" or holds(found[key], it)) for key, it in expected.items())
    if isinstance(expected, list):
        return len(found) == len(expected) and all(map(holds, found, expected))
    return found == expected


def assert_whole(arena, stored):
    expected = json.loads((stored / "expected.json").read_text())
    assert [path for path, record in expected["records"].items() if not holds(arena.get(path), record)] == []
    for path, record in expected.get("organisers_records", {}).items():
        # A personal link names the port on which the arena is running.
        found = arena.request("GET", path, token=expected["organiser_token"]).text
        assert holds(json.loads(PORT.sub("", found)), json.loads(PORT.sub("", json.dumps(record)))), path
    bot = expected["owned_bot"]
    assert arena.request("PATCH", f"/api/bots/{bot['id']}", {"working": True}, bot["token"]).ok
    war = f"/api/matches/{expected['paused_war']}"
    assert arena.request("POST", f"{war}/step", {"after": 3}, expected["organiser_token"]).ok
    wait_for(lambda: [player["score"] for player in arena.get(war)["players"]] == [96, 96])


def home_of(stored, tmp_path):
    (tmp_path / "home").mkdir()
    (tmp_path / "home/arena.sqlite3").write_bytes(gzip.decompress((stored / "arena.sqlite3.gz").read_bytes()))
    with closing(sqlite3.connect(tmp_path / "home/arena.sqlite3")) as database, database:
        if "stepped_at" in [column[1] for column in database.execute("PRAGMA table_info(matches_match)")]:
            database.execute(STOP_THE_HOUR)
    return tmp_path / "home"


@each_release
def test_its_database_opens_whole(stored, tmp_path):
    with Arena(home_of(stored, tmp_path), DATABASE_URL="").start() as arena:
        assert_whole(arena, stored)


@each_release
def test_its_export_imports_whole(stored, arena):
    imported = arena.run("import", stored / "export.arena")
    assert imported.returncode == 0, imported.stderr
    arena.python(f"from django.db import connection; connection.cursor().execute({STOP_THE_HOUR!r})")
    assert_whole(arena.start(), stored)


def test_an_upgrade_copies_the_database_before_it_migrates(tmp_path):
    def tables(path):
        with closing(sqlite3.connect(path)) as database:
            return {name for (name,) in database.execute("SELECT name FROM sqlite_master")}

    arena = Arena(tmp_path / "home", DATABASE_URL="")
    match = arena.run_json("match", "rpsls", "house:rock", "house:random")
    assert not list(arena.home.glob("arena-before-upgrade-*"))
    older = [sys.executable, processes.MANAGE, "migrate", "sparring", "zero"]
    processes.run(older, arena.environment).check_returncode()

    assert arena.run("token").returncode == 0
    [copy] = arena.home.glob("arena-before-upgrade-*.sqlite3")
    assert "sparring_gauntlet" in tables(arena.home / "arena.sqlite3") - tables(copy)
    with closing(sqlite3.connect(copy)) as database:
        assert database.execute("SELECT id FROM matches_match").fetchall() == [(match["id"],)]
