"""A migrated arena, of which every test's database is a copy. Migrating takes longer than most tests."""

import functools
import hashlib
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import django
from filelock import FileLock

from games.registry import all_games
from tests.support.services import Postgres, shared

CHECKOUT = Path(__file__).parents[2]
CACHE = CHECKOUT / ".pytest_cache" / "templates"
NOT_INHERITED = ("DATABASE_URL", "REDIS_URL")
MIGRATE = """
from arena.entry.boot import boot
boot(site=True)
from django.db import connection
from arena.core.accounts.tokens import issue_organiser_token
print(issue_organiser_token(), end="")
connection.close()
"""


def environment_for(home, **more):
    inherited = {key: value for key, value in os.environ.items() if key not in NOT_INHERITED}
    return inherited | {"ARENA_HOME": str(home), "ARENA_SCAN": "off"} | more


def _migrate(home, **variables):
    """Returns an organiser's token."""
    command = [sys.executable, "-c", MIGRATE]
    return subprocess.check_output(command, env=environment_for(home, **variables), text=True)


@functools.cache
def sqlite_template():
    """Its file, and an organiser's token in it. It is kept between runs, until what went into it changes."""
    migrations = [path.read_bytes() for path in sorted(CHECKOUT.glob("arena/**/migrations/*.py"))]
    house_bots = {slug: list(game.house_bots) for slug, game in all_games().items()}
    folder = CACHE / hashlib.sha256(repr((migrations, house_bots, django.VERSION)).encode()).hexdigest()[:16]
    CACHE.mkdir(parents=True, exist_ok=True)
    with FileLock(CACHE / "lock"):
        if not (folder / "token").exists():
            shutil.rmtree(folder, ignore_errors=True)
            (folder / "token").write_text(_migrate(folder))
    return folder / "arena.sqlite3", (folder / "token").read_text()


@functools.cache
def postgres_template():
    """Its name, and an organiser's token in it."""
    name = shared(Postgres).new_database()
    with tempfile.TemporaryDirectory() as home:
        return name, _migrate(home, DATABASE_URL=shared(Postgres).url(name))


def new_postgres_database():
    return shared(Postgres).new_database(template=postgres_template()[0])
