"""Looks after SQLite's files: completes the main one, finds damage, and sets a damaged database aside."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import datetime
from pathlib import Path

from django.db import connection
from filelock import FileLock, Timeout

from arena.base.database import Damaged
from arena.base.home import DATABASE_FILE, home
from games.errors import Refusal


def complete_database_file() -> None:
    """Moves SQLite's newest changes from its `-wal` file into the main file, which is the one that people copy."""
    if connection.vendor == "sqlite":
        with closing(connection), connection.cursor() as cursor:
            # An export in another terminal can hold this up. It then completes the file itself, when it ends.
            cursor.execute("PRAGMA busy_timeout=3000")
            cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)")


def check_for_damage() -> None:
    """Reads the whole database, so it takes seconds for a large one."""
    if connection.vendor == "sqlite":
        with connection.cursor() as cursor:
            if cursor.execute("PRAGMA integrity_check(1)").fetchone() != ("ok",):
                raise Damaged


@contextmanager
def server_lock(when_taken: str) -> Iterator[None]:
    """A server holds this for as long as it uses the data folder's database."""
    try:
        held = FileLock(home() / "server.lock").acquire(timeout=0)
    except Timeout:
        raise Refusal(when_taken) from None
    with held:
        yield


@contextmanager
def database_set_aside() -> Iterator[Path]:
    """Renames SQLite's files, so that a new database can be made. If that fails, they are put back."""
    aside = f"arena-damaged-{datetime.now():%Y%m%d-%H%M%S-%f}.sqlite3"
    pairs = [(home() / (DATABASE_FILE + end), home() / (aside + end)) for end in ("", "-wal", "-shm")]
    with server_lock("The database is damaged, and a server is using it. Stop that server first."):
        connection.close()
        for path, renamed in pairs:
            if path.exists():
                path.rename(renamed)
        try:
            pairs[0][0].touch(0o600)
            yield home() / aside
        except BaseException:
            connection.close()
            for path, renamed in pairs:
                path.unlink(missing_ok=True)
                if renamed.exists():
                    renamed.rename(path)
            raise
