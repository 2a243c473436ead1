"""The few things that the ORM does not do the same, or fast enough, on SQLite and PostgreSQL."""

import asyncio
import errno
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import Any, Generic, TypeVar

from django.db import Error, InterfaceError, OperationalError, connection, transaction
from django.db.models import Model, QuerySet

from arena.base.errors import Unavailable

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
            # It may be broken; the next use opens another.
            connection.close()
            raise

    return await asyncio.get_running_loop().run_in_executor(_threads, run)


@contextmanager
def exclusive() -> Iterator[None]:
    """A transaction that no other `exclusive` one overlaps, on any machine. Keep it short.

    On SQLite every transaction is so already, as they begin IMMEDIATE.
    """
    with transaction.atomic():
        if connection.vendor == "postgresql":
            _execute("SELECT pg_advisory_xact_lock(%s)", SCHEDULE_LOCK)
        yield


@contextmanager
def one_at_a_time() -> Iterator[None]:
    """Keeps two machines from migrating one PostgreSQL database at once."""
    if connection.vendor != "postgresql":
        yield
        return
    _execute("SELECT pg_advisory_lock(%s)", MIGRATION_LOCK)
    try:
        yield
    finally:
        _execute("SELECT pg_advisory_unlock(%s)", MIGRATION_LOCK)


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
    """For plain values in the workers' path, where making a model of each row would take most of the time."""
    names, marks = ", ".join(map(_quote, columns)), ", ".join(["%s"] * len(columns))
    _execute_many(f"INSERT INTO {_quote(model._meta.db_table)} ({names}) VALUES ({marks})", rows)


def update_rows(model: type[Model], columns: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    """Each row is the columns' values, then the id. `bulk_update` builds a CASE per value, and is far slower."""
    assignments = ", ".join(f"{_quote(column)} = %s" for column in columns)
    _execute_many(f"UPDATE {_quote(model._meta.db_table)} SET {assignments} WHERE id = %s", rows)


def storage_refusal(error: Exception) -> Unavailable | None:
    """Words for a database that is full, locked or out of reach, which is no fault in the code."""
    if isinstance(error, OSError) and error.errno == errno.ENOSPC:
        return Unavailable("The disk is full. Free some space: what is stored is safe.")
    if not isinstance(error, OperationalError | InterfaceError):
        return None
    cause = str(error).strip().partition("\n")[0]
    if "disk" in cause:
        return Unavailable(f"The disk is full or failing ({cause}). Free some space: what is stored is safe.")
    return Unavailable(f"The database cannot be used: {cause}")


def _execute(sql: str, *values: int) -> None:
    with connection.cursor() as cursor:
        cursor.execute(sql, values)


def _execute_many(sql: str, rows: Iterable[Sequence[Any]]) -> None:
    if rows := list(rows):
        with connection.cursor() as cursor:
            cursor.executemany(sql, rows)


def _quote(name: str) -> str:
    return f'"{name}"'
