"""Turns a file or pasted text into tables of cells."""

import csv
import io
import json
import re
import zipfile
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from python_calamine import CalamineError, CalamineWorkbook

from arena.base.names import printable
from games.errors import Refusal

DELIMITERS = "\t;,"
UNPACKED_BYTES = 50 * 2**20
# A sheet is held as a full grid, so one value past column ZZ or row 9,999 could take all the memory.
FAR_CELL = re.compile(rb'\br="([A-Z]{3,}\d+|[A-Z]+\d{5,})"[^>/]*>')
NOT_TEXT = "The list is not UTF-8 text. Save it as .xlsx or “CSV UTF-8”, or copy its cells and paste them."


class Line(NamedTuple):
    number: int
    cells: list[str]


class Table(NamedTuple):
    lines: list[Line]
    """Those that have a letter or a digit."""
    problem: str = ""
    """Why it could not be read beyond them."""


def possible_tables(data: bytes | str) -> list[Table]:
    """Each sheet of a workbook, or the text as each delimiter splits it."""
    if isinstance(data, bytes) and zipfile.is_zipfile(io.BytesIO(data)):
        return _sheets(data)
    text = data if isinstance(data, str) else data.decode(json.detect_encoding(data), "replace")
    if "\0" in text or "\ufffd" in text:
        raise Refusal(NOT_TEXT)
    return [_split(text.removeprefix("\ufeff"), delimiter) for delimiter in DELIMITERS]


def _split(text: str, delimiter: str) -> Table:
    text = re.sub(r'"[ \xa0]+(?=[\t;,\r\n]|$)', '"', text)
    reader = csv.reader(
        io.StringIO(text, newline=None), delimiter=delimiter, skipinitialspace=True, strict=True
    )
    rows: list[tuple[int, list[str]]] = []
    try:
        for row in reader:
            rows.append((reader.line_num, row))
    except csv.Error:
        line = rows[-1][0] + 1 if rows else 1
        return Table(list(_lines(rows)), f"Line {line} has a quotation mark out of place.")
    return Table(list(_lines(rows)))


def _sheets(data: bytes) -> list[Table]:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as parts:
            too_large = sum(part.file_size for part in parts.infolist()) > UNPACKED_BYTES
            if too_large or any(FAR_CELL.search(parts.read(part)) for part in parts.infolist()):
                raise Refusal("The workbook is too large. Copy the class's cells and paste them.")
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        sheets = [book.get_sheet_by_name(name, load_merged_cells=False) for name in book.sheet_names]
    except (CalamineError, zipfile.BadZipFile):
        raise Refusal("The file is damaged, or is no workbook. Save the list as .xlsx again.") from None
    return [Table(list(_lines(enumerate(it.to_python(skip_empty_area=False), 1)))) for it in sheets]


def _lines(rows: Iterable[tuple[int, Iterable[object]]]) -> Iterator[Line]:
    for number, row in rows:
        # A workbook holds the id 1815 as 1815.0.
        cells = [str(cell).removesuffix(".0") if isinstance(cell, float) else str(cell) for cell in row]
        if re.search(r"[^\W_]", "".join(cells)):
            yield Line(number, [cell and printable(cell) for cell in cells])
