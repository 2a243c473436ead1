"""The few things that the ORM does not do the same, or fast enough, on SQLite and PostgreSQL."""

import asyncio
import errno
import sqlite3
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import Any, Generic, TypeVar

from django.db import Error, InterfaceError, OperationalError, connection, transaction
from django.db.models import Model, QuerySet

from arena.base.errors import NotFound, Unavailable
from arena.base.home import DATABASE_FILE, DISK_IS_FULL, home, read_only

# PostgreSQL advisory locks are named by number.
SCHEDULE_LOCK = 3100
MIGRATION_LOCK = 3101

T = TypeVar("T")
M = TypeVar("M", bound=Model)

_threads = ThreadPoolExecutor(4, "database")


async def in_thread(work: Callable[..., T], *arguments: Any) -> T:
    """Runs database work for the event loop, on threads that keep their connections."""

    def run() -> T:
        try:
            return work(*arguments)
        except Error:
            # The connection may be broken. The next query opens a new one.
            connection.close()
            raise

    return await asyncio.get_running_loop().run_in_executor(_threads, run)


def in_background(work: Callable[[], object], after_seconds: float = 0) -> None:
    """Runs database work on a thread of its own, which does not keep the process from ending."""

    def run() -> None:
        try:
            work()
        finally:
            connection.close()

    timer = threading.Timer(after_seconds, run)
    timer.daemon = True
    timer.start()


def find(rows: QuerySet[M], if_missing: str) -> M:
    if (row := rows.first()) is None:
        raise NotFound(if_missing)
    return row


@contextmanager
def exclusive() -> Iterator[None]:
    """A transaction that no other `exclusive` one overlaps, on any machine. Keep it short.

    SQLite needs no lock for this: each of its transactions begins IMMEDIATE, which takes the write lock.
    """
    with transaction.atomic():
        if connection.vendor == "postgresql":
            _execute("SELECT pg_advisory_xact_lock(%s)", SCHEDULE_LOCK)
        yield


def lock_for_migrating() -> None:
    """Keeps two machines from migrating one PostgreSQL database at once. Closing the connection unlocks it."""
    if connection.vendor == "postgresql":
        _execute("SELECT pg_advisory_lock(%s)", MIGRATION_LOCK)


class Prepared(Generic[M]):
    """A query that is asked so often that turning it into SQL would cost more than running it."""

    def __init__(self, rows: QuerySet[M]) -> None:
        self._model = rows.model
        self._whole = rows.query.sql_with_params()
        self._ids = rows.values("pk").query.sql_with_params()

    def first(self, count: int) -> list[M]:
        sql, values = self._whole
        return list(self._model._default_manager.raw(f"{sql} LIMIT {count:d}", values))

    def ids(self, count: int) -> list[int]:
        sql, values = self._ids
        with connection.cursor() as cursor:
            cursor.execute(f"{sql} LIMIT {count:d}", values)
            return [pk for (pk,) in cursor.fetchall()]


def insert_rows(model: type[Model], columns: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    """Inserts values as they are. It is far faster than `bulk_create`, which makes a model of each row."""
    names, marks = ", ".join(f'"{column}"' for column in columns), ", ".join(["%s"] * len(columns))
    _execute_many(f'INSERT INTO "{model._meta.db_table}" ({names}) VALUES ({marks})', rows)


def update_rows(model: type[Model], columns: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    """Each row is the columns' values, then the id. `bulk_update` builds a CASE per value, and is far slower."""
    assignments = ", ".join(f'"{column}" = %s' for column in columns)
    _execute_many(f'UPDATE "{model._meta.db_table}" SET {assignments} WHERE id = %s', rows)


class Damaged(Unavailable):
    def __init__(self) -> None:
        super().__init__(
            f"The database {home() / DATABASE_FILE} is damaged. Restore an export with "
            "`arena import --replace FILE`, or set ARENA_HOME to a new folder to start afresh."
        )


def storage_refusal(error: BaseException) -> Unavailable | None:
    """A plain message in place of a traceback, if the error comes from the disk or the database server."""
    if isinstance(error, OSError):
        return Unavailable(DISK_IS_FULL) if error.errno in (errno.ENOSPC, errno.EDQUOT) else None
    # Django wraps the driver's errors. The low byte of SQLite's code is the kind of error.
    original = error if isinstance(error, sqlite3.Error) else error.__cause__
    match getattr(original, "sqlite_errorcode", 0) & 0xFF:
        case sqlite3.SQLITE_CORRUPT | sqlite3.SQLITE_NOTADB:
            return Damaged()
        case sqlite3.SQLITE_FULL:
            return Unavailable(DISK_IS_FULL)
        case sqlite3.SQLITE_IOERR:
            return Unavailable("The disk is full or failing. Free some space: what is stored is safe.")
        case sqlite3.SQLITE_READONLY | sqlite3.SQLITE_CANTOPEN:
            return read_only(home() / DATABASE_FILE)
    if not isinstance(error, OperationalError | InterfaceError):
        return None
    cause = str(error).strip().partition("\n")[0]
    if cause.startswith("Could not decode to UTF-8"):
        return Damaged()
    return Unavailable(f"The database cannot be used: {cause}")


def _execute(sql: str, *values: int) -> None:
    with connection.cursor() as cursor:
        cursor.execute(sql, values)


def _execute_many(sql: str, rows: Iterable[Sequence[Any]]) -> None:
    if rows := list(rows):
        with connection.cursor() as cursor:
            cursor.executemany(sql, rows)
