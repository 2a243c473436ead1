"""Reads an archive, a few rows at a time, and refuses whatever the database could not hold as it is."""

import base64
import gzip
import zlib
from collections.abc import Callable, Iterator, Mapping
from datetime import UTC, datetime
from typing import IO, Any, NamedTuple

import orjson
from django.core.exceptions import ValidationError
from django.db import DEFAULT_DB_ALIAS, connection, connections, models
from django.db.models import Field, Model

from arena.features.exports import archive
from arena.features.exports.archive.tables import exported_columns, last_migrations
from games.errors import Refusal

BATCH_BYTES = 2**20
DEEPEST_JSON = 20
HEADER_BYTES = 1024
UPGRADE = "Upgrade Arena on this machine."


class Batch(NamedTuple):
    model: type[Model]
    fields: list["Field[Any, Any]"]
    rows: list[list[Any]]
    """As the database takes them."""


class Archive:
    def __init__(self, packed: IO[bytes]) -> None:
        self._lines = _Lines(gzip.GzipFile(fileobj=packed))
        self.migrations = _read_header(self._lines)

    def batches(self, tables: Mapping[str, type[Model]]) -> Iterator[Batch]:
        """The file is sound only if this runs to its end: gzip's checksum comes last."""
        lines, unread = self._lines, dict(tables)
        while (heading := lines.next()) != {"end": True}:
            match heading:
                case {"table": str(label), "columns": list(columns), "rows": int(count)} if count >= 0:
                    if label not in tables:
                        raise Refusal(
                            f"This file has a table {label[:60]!r}, which this Arena lacks. {UPGRADE}"
                        )
                    if label not in unread:
                        raise lines.damaged(f"{label} comes twice")
                    yield from _read_table(lines, unread.pop(label), columns, count)
                case _:
                    raise lines.damaged("a table should start here")
        if lines.raw(1):
            raise lines.damaged("it goes on after its end")


class _Lines:
    def __init__(self, file: gzip.GzipFile) -> None:
        self._file = file
        self.number = self.bytes_read = 0

    def raw(self, most: int) -> bytes:
        self.number += 1
        try:
            return self._file.readline(most)
        except EOFError:
            raise self.damaged("it is cut short") from None
        except (gzip.BadGzipFile, zlib.error) as error:
            raise self.damaged(str(error)) from None

    def next(self) -> Any:
        line = self.raw(archive.LINE_BYTES + 1)
        self.bytes_read += len(line)
        if len(line) > archive.LINE_BYTES:
            raise Refusal(
                f"This file is too large: line {self.number} has over {archive.LINE_BYTES:,} bytes."
            )
        if self.bytes_read > archive.FILE_BYTES:
            raise Refusal(f"This file is too large: it unpacks to over {archive.FILE_BYTES:,} bytes.")
        # Parsing tiny values takes thirty times their length in memory. A real long line is base64, without commas.
        if len(line) > BATCH_BYTES and line.count(b",") > BATCH_BYTES // 10:
            raise Refusal(f"This file is too large: line {self.number} has too many values.")
        try:
            return orjson.loads(line)
        except orjson.JSONDecodeError:
            raise self.damaged("it is no JSON" if line else "it is cut short") from None

    def damaged(self, cause: str) -> Refusal:
        return Refusal(f"This file is damaged at line {self.number}: {cause}. Copy or export it again.")


def _read_header(lines: _Lines) -> dict[str, int]:
    """Returns the last migration of each app, as the file's writer had them."""
    try:
        header = orjson.loads(lines.raw(HEADER_BYTES))
    except (Refusal, orjson.JSONDecodeError):
        header = None
    match header:
        case {"format": archive.FORMAT, "version": int(version)} if version > archive.VERSION:
            raise Refusal(
                f"This file has format version {version}, and this Arena reads {archive.VERSION}. {UPGRADE}"
            )
        case {"format": archive.FORMAT, "version": 1}:
            return archive.MIGRATIONS_OF_VERSION_1
        case {"format": archive.FORMAT, "version": archive.VERSION, "migrations": dict(migrations)}:
            known = last_migrations()
            if all(last in range(1, known.get(app, 0) + 1) for app, last in migrations.items()):
                return {app: int(last) for app, last in migrations.items()}
            raise Refusal(f"This file is from a newer Arena, {header.get('arena')!r:.30}. {UPGRADE}")
    raise Refusal(
        "This is not an arena's export. Give the file just as `arena export` wrote it, not unpacked."
    )


def _read_table(lines: _Lines, model: type[Model], columns: list[Any], count: int) -> Iterator[Batch]:
    label, known = model._meta.label_lower, exported_columns(model)
    if not all(isinstance(name, str) for name in columns) or len(set(columns)) < len(columns):
        raise lines.damaged(f"the columns of {label} are not distinct names")
    if unknown := [name for name in columns if name not in known]:
        raise Refusal(
            f"This file has a column {unknown[0][:60]!r} in {label}, which this Arena lacks. {UPGRADE}"
        )
    absent = [field for field in model._meta.concrete_fields if field.attname not in columns]
    if needed := [it for it in absent if it.primary_key or (it.get_default() is None and not it.null)]:
        raise lines.damaged(f"{label} lacks the column {needed[0].attname}")
    readers = [_reader(known[name]) for name in columns]
    fields = [*(known[name] for name in columns), *absent]
    rows: list[list[Any]] = []
    batch_start = lines.bytes_read
    for left in reversed(range(count)):
        given = lines.next()
        if type(given) is not list or len(given) != len(columns):
            raise lines.damaged(f"a row of {label} with {len(columns)} values should be here")
        row: list[Any] = []
        try:
            for read, value in zip(readers, given, strict=True):
                row.append(read(value))
        except (ValueError, OverflowError, ValidationError):
            raise lines.damaged(f"{given[len(row)]!r:.40} is no {columns[len(row)]} for {label}") from None
        rows.append(row + [field.get_db_prep_save(field.get_default(), connection) for field in absent])
        if not left or lines.bytes_read - batch_start > BATCH_BYTES:
            yield Batch(model, fields, rows)
            rows, batch_start = [], lines.bytes_read


def _reader(field: "Field[Any, Any]") -> Callable[[Any], Any]:
    """Turns a value of the file into one for the database, or raises `ValueError`."""
    fits, convert = _kind(field.target_field if isinstance(field, models.ForeignKey) else field)
    choices = {choice for choice, _ in field.flatchoices}

    def read(value: Any) -> Any:
        if value is None and field.null:
            return None
        if not fits(value) or (choices and value not in choices and not (field.blank and value == "")):
            raise ValueError
        return convert(value) if convert else value

    return read


def _kind(field: "Field[Any, Any]") -> tuple[Callable[[Any], bool], Callable[[Any], Any] | None]:
    """What fits the field, on SQLite and PostgreSQL alike, and how it is converted."""
    # `connection` is a proxy, which is slow to go through for every value.
    database = connections[DEFAULT_DB_ALIAS]

    def prepared(value: Any) -> Any:
        return field.get_db_prep_save(value, database)

    if isinstance(field, models.IntegerField):
        low, high = database.ops.integer_field_ranges[field.get_internal_type()]
        return lambda value: type(value) is int and low <= value <= high, None
    if isinstance(field, models.BooleanField):
        return lambda value: type(value) is bool, None
    if isinstance(field, models.FloatField):
        return lambda value: type(value) in (int, float), float
    if isinstance(field, models.CharField | models.TextField):
        longest = field.max_length or archive.LINE_BYTES
        return lambda value: type(value) is str and len(value) <= longest and "\0" not in value, None
    if isinstance(field, models.JSONField):
        return lambda value: type(value) in (dict, list) and _is_storable(value, DEEPEST_JSON), prepared
    if isinstance(field, models.BinaryField):
        return _is_text, lambda value: base64.b64decode(value, validate=True)
    if isinstance(field, models.DateTimeField):
        return _is_text, lambda value: prepared(_moment(value))
    return _is_text, lambda value: prepared(field.to_python(value))


def _is_text(value: Any) -> bool:
    return type(value) is str


def _moment(text: str) -> datetime:
    moment = datetime.fromisoformat(text)
    if moment.tzinfo is None:
        raise ValueError
    return moment.astimezone(UTC)


def _is_storable(value: Any, depth: int) -> bool:
    if type(value) is dict:
        value = [*value, *value.values()]
    if type(value) is list:
        return depth > 0 and all(_is_storable(item, depth - 1) for item in value)
    return type(value) is not str or "\0" not in value
