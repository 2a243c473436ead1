"""Writes the arena as it was at one instant, while play goes on."""

import base64
import gzip
import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.metadata import version
from pathlib import Path

import orjson
from django.db import connection
from django.utils import timezone

from arena.features.exports.archive import FORMAT, VERSION
from arena.features.exports.archive.tables import Progress, exported_columns, exported_tables, last_migrations
from games.errors import Refusal

ROWS_AT_ONCE = 200
# Most of the bulk is transcripts, which are compressed already.
COMPRESSION_LEVEL = 1


def export_arena(path: Path, progress: Progress = lambda done, total: None) -> dict[str, int]:
    """Returns the rows by table. The file appears whole or not at all, and only its user may read it."""
    try:
        with tempfile.TemporaryDirectory(".part", f"{path.name}.", path.parent) as folder:
            with tempfile.NamedTemporaryFile(dir=folder, delete=False) as unfinished:
                with gzip.GzipFile("", "wb", COMPRESSION_LEVEL, unfinished) as file, _snapshot():
                    counts = _write(file, progress)
                unfinished.flush()
                os.fsync(unfinished)
            os.replace(unfinished.name, path)
    except OSError as error:
        raise Refusal(f"Cannot write {path}: {error.strerror}.") from None
    return counts


def _write(file: gzip.GzipFile, progress: Progress) -> dict[str, int]:
    tables = exported_tables()
    counts = {label: model._base_manager.count() for label, model in tables.items()}
    total, done = sum(counts.values()), 0
    header = {"format": FORMAT, "version": VERSION, "arena": version("arena")}
    file.write(_line(header | {"migrations": last_migrations(), "exported_at": timezone.now()}))
    for label, model in tables.items():
        columns = list(exported_columns(model))
        file.write(_line({"table": label, "columns": columns, "rows": counts[label]}))
        for row in model._base_manager.order_by("pk").values_list(*columns).iterator(ROWS_AT_ONCE):
            file.write(_line(row))
            done += 1
            if done % ROWS_AT_ONCE == 0:
                progress(done, total)
    file.write(_line({"end": True}))
    return counts


def _line(value: object) -> bytes:
    return orjson.dumps(value, lambda data: base64.b64encode(data).decode(), orjson.OPT_APPEND_NEWLINE)


@contextmanager
def _snapshot() -> Iterator[None]:
    """A transaction that only reads. Django's own would take SQLite's write lock, and stop all play."""
    on_postgres = connection.vendor == "postgresql"
    with connection.cursor() as cursor:
        cursor.execute("BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY" if on_postgres else "BEGIN DEFERRED")
        try:
            yield
        finally:
            cursor.execute("ROLLBACK")
