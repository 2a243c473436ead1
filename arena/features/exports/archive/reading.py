"""Reads an archive into the database, a few rows at a time, and refuses whatever that could not hold as it is."""

import gzip
import zlib
from collections.abc import Iterator, Mapping
from datetime import UTC, datetime
from functools import partial
from types import GenericAlias
from typing import IO, Annotated, Any, Literal

import orjson
import pydantic
from django.db import DEFAULT_DB_ALIAS, connection, connections, models
from django.db.models import Field, Model

from arena.base.database import insert_rows
from arena.features.exports import archive
from arena.features.exports.archive.tables import Progress, exported_columns, last_migrations
from games.errors import Refusal

BATCH_BYTES = 2**20
DEEPEST_JSON = 20
HEADER_BYTES = 1024
UPGRADE = "Upgrade Arena on this machine."
# Python can show these in any time zone.
TIMES = pydantic.Field(gt=datetime(2, 1, 1, tzinfo=UTC), lt=datetime(9999, 1, 1, tzinfo=UTC))


class Archive:
    def __init__(self, packed: IO[bytes], size: int, progress: Progress) -> None:
        self._file = gzip.GzipFile(fileobj=packed)
        self._packed, self._size, self._progress = packed, size, progress
        self._line_number = self._bytes_read = 0
        self.migrations = self._read_header()
        """The last of each app, as the file's writer had them."""

    def load(self, tables: Mapping[str, type[Model]]) -> dict[str, int]:
        """Returns the rows by table. Call it in a transaction, since gzip's checksum comes last."""
        counts: dict[str, int] = {}
        while (heading := self._next()) != {"end": True}:
            match heading:
                case {"table": str(label)} if label not in tables:
                    raise Refusal(f"This file has a table {label[:60]!r}, which this Arena lacks. {UPGRADE}")
                case {"table": str(label), "columns": list(columns), "rows": int(rows)}:
                    self._load_table(tables[label], list(map(str, columns)), rows)
                    counts[label] = rows
                case _:
                    raise self._damaged("a table should start here")
        if self._raw(1):
            raise self._damaged("it goes on after its end")
        connection.check_constraints()
        return counts

    def _load_table(self, model: type[Model], columns: list[str], count: int) -> None:
        label, known = model._meta.label_lower, exported_columns(model)
        if unknown := [name[:60] for name in columns if name not in known]:
            raise Refusal(f"This Arena lacks the file's column {unknown[0]!r} in {label}. {UPGRADE}")
        absent = [field for field in model._meta.concrete_fields if field.attname not in columns]
        if len(set(columns)) < len(columns) or any(it.get_default() is None and not it.null for it in absent):
            raise self._damaged(f"{label} lacks a column, or has one twice")
        fields, batch, batch_start = [known[name] for name in columns], [], self._bytes_read
        for left, row in zip(reversed(range(count)), self._rows(label, fields), strict=False):
            batch.append([*row, *(it.get_db_prep_save(it.get_default(), connection) for it in absent)])
            if not left or self._bytes_read - batch_start > BATCH_BYTES:
                # Not through the ORM, which would set each row's creation time to now.
                insert_rows(model, [str(field.column) for field in (*fields, *absent)], batch)
                batch, batch_start = [], self._bytes_read
                self._progress(self._packed.tell() if self._packed.seekable() else 0, self._size)

    def _rows(self, label: str, fields: list["Field[Any, Any]"]) -> Iterator[tuple[Any, ...]]:
        columns: Any = GenericAlias(tuple, tuple(map(_type_of, fields)))
        row_type = pydantic.TypeAdapter[Any](columns)
        while type(row := self._next()) is list and len(row) == len(fields):
            try:
                yield row_type.validate_python(row)
            except pydantic.ValidationError as error:
                at = int(error.errors()[0]["loc"][0])
                raise self._damaged(f"{row[at]!r:.40} is no {fields[at].attname} for {label}") from None
        raise self._damaged(f"a row of {label} with {len(fields)} values should be here")

    def _read_header(self) -> dict[str, int]:
        try:
            header = orjson.loads(self._raw(HEADER_BYTES))
        except (Refusal, orjson.JSONDecodeError):
            header = None
        match header:
            case {"format": archive.FORMAT, "version": int(version)} if version > archive.VERSION:
                raise Refusal(f"This file has format version {version}, from a newer Arena. {UPGRADE}")
            case {"format": archive.FORMAT, "version": 1}:
                return archive.MIGRATIONS_OF_VERSION_1
            case {"format": archive.FORMAT, "version": archive.VERSION, "migrations": dict(migrations)}:
                known = last_migrations()
                if all(last in range(1, known.get(app, 0) + 1) for app, last in migrations.items()):
                    return {app: int(last) for app, last in migrations.items()}
                raise Refusal(f"This file is from a newer Arena, {header.get('arena')!r:.30}. {UPGRADE}")
        raise Refusal("This is not an arena's export. Give it as `arena export` wrote it, not unpacked.")

    def _next(self) -> Any:
        line = self._raw(archive.LINE_BYTES + 1)
        self._bytes_read += len(line)
        if len(line) > archive.LINE_BYTES:
            raise Refusal(f"This file is too large: a line has over {archive.LINE_BYTES:,} bytes.")
        if self._bytes_read > archive.FILE_BYTES:
            raise Refusal(f"This file is too large: it unpacks to over {archive.FILE_BYTES:,} bytes.")
        # Parsing tiny values takes thirty times their length in memory. A real long line is base64, without commas.
        if len(line) > BATCH_BYTES and line.count(b",") > BATCH_BYTES // 10:
            raise Refusal(f"This file is too large: line {self._line_number} has too many values.")
        try:
            return orjson.loads(line)
        except orjson.JSONDecodeError:
            raise self._damaged("it is no JSON" if line else "it is cut short") from None

    def _raw(self, most: int) -> bytes:
        self._line_number += 1
        try:
            return self._file.readline(most)
        except (EOFError, gzip.BadGzipFile, zlib.error) as error:
            raise self._damaged("it is cut short" if isinstance(error, EOFError) else str(error)) from None

    def _damaged(self, cause: str) -> Refusal:
        return Refusal(f"This file is damaged at line {self._line_number}: {cause}. Copy or export it again.")


def _type_of(field: "Field[Any, Any]") -> Any:
    """For pydantic: what fits the field, on SQLite and PostgreSQL alike, converted as the database takes it."""
    database = connections[DEFAULT_DB_ALIAS]
    prepared = pydantic.AfterValidator(partial(field.get_db_prep_save, connection=database))
    kind: Any
    match field.target_field if isinstance(field, models.ForeignKey) else field:
        case _ if field.choices:
            kind = Literal[(*dict(field.flatchoices), *[""] * field.blank)]
        case models.IntegerField() as column:
            low, high = database.ops.integer_field_ranges[column.get_internal_type()]
            kind = pydantic.conint(strict=True, ge=low, le=high)
        case models.BooleanField():
            kind = pydantic.StrictBool
        case models.FloatField():
            kind = pydantic.StrictFloat
        case models.JSONField():
            kind = Annotated[dict[str, Any] | list[Any], pydantic.AfterValidator(_storable_json), prepared]
        case models.BinaryField():
            kind = pydantic.Base64Bytes
        case models.DateTimeField():
            kind = Annotated[pydantic.AwareDatetime, TIMES, prepared]
        case column:
            kind = pydantic.constr(strict=True, max_length=column.max_length, pattern=r"^[^\x00]*$")
    return kind | None if field.null else kind


def _storable_json(value: Any, depth: int = 0) -> Any:
    if depth > DEEPEST_JSON or (type(value) is str and "\0" in value):
        raise ValueError("It is nested too deep, or has a NUL character.")
    if type(value) in (dict, list):
        for item in [*value, *value.values()] if type(value) is dict else value:
            _storable_json(item, depth + 1)
    return value
