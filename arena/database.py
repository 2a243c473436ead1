"""The few things that the ORM does not do the same, or fast enough, on SQLite and PostgreSQL."""

import asyncio
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import Any, TypeVar

from django.db import Error, InterfaceError, OperationalError, connection, transaction
from django.db.models import Model

from arena.errors import Unavailable

# PostgreSQL advisory locks are named by number.
SCHEDULE_LOCK = 3100
MIGRATION_LOCK = 3101

T = TypeVar("T")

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


def update_rows(model: type[Model], columns: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    """Each row is the columns' values, then the id. `bulk_update` builds a CASE per value, and is far slower."""
    quote = connection.ops.quote_name
    assignments = ", ".join(f"{quote(column)} = %s" for column in columns)
    if rows := list(rows):
        with connection.cursor() as cursor:
            cursor.executemany(f"UPDATE {quote(model._meta.db_table)} SET {assignments} WHERE id = %s", rows)


def storage_refusal(error: Exception) -> Unavailable | None:
    """Words for a database that is full, locked or out of reach, which is no fault in the code."""
    if not isinstance(error, OperationalError | InterfaceError):
        return None
    cause = str(error).strip().partition("\n")[0]
    if "disk" in cause:
        return Unavailable(f"The disk is full or failing ({cause}). Free some space: what is stored is safe.")
    return Unavailable(f"The database cannot be used: {cause}")


def _execute(sql: str, *values: int) -> None:
    with connection.cursor() as cursor:
        cursor.execute(sql, values)
