"""Reads a class list, as a CSV file or as cells pasted from a spreadsheet."""

import csv
import io
import re
from typing import NamedTuple

from arena.base import limits
from arena.base.names import printable
from games.errors import Refusal

HEADINGS = {
    "name": "name fullname student studentname participant displayname",
    "first": "firstname givenname forename first",
    "last": "lastname surname familyname last",
    "id": "id studentid idnumber studentnumber studentno number userid sisuserid",
    "email": "email emailaddress mail studentemail",
    "team": "team teamname group groups groupname",
}
FIELD_UNDER = {heading: field for field, headings in HEADINGS.items() for heading in headings.split()}
DELIMITERS = "\t;,"
EMAIL = re.compile(r"[^@\s]+@[^@\s]+")
LINES_BEFORE_THE_HEADINGS = 20


class Row(NamedTuple):
    """`None` stands for a column that the list does not have."""

    line: int
    name: str
    id: str | None = None
    email: str | None = None
    team: str | None = None


class ClassList(NamedTuple):
    rows: list[Row]
    ignored_columns: list[str]


def read_class_list(text: str) -> ClassList:
    text = text.removeprefix("\ufeff")
    if "\0" in text or "\ufffd" in text:
        raise Refusal("The list is not UTF-8 text. Save it as “CSV UTF-8”, or copy its cells and paste them.")
    # The headings show the delimiter: it is the one with which most of them are recognised.
    _, _, delimiter = max(
        (*_find_headings(_split(text, it, LINES_BEFORE_THE_HEADINGS)), it) for it in DELIMITERS
    )
    lines = _split(text, delimiter)
    recognised, earliness = _find_headings(lines)
    found = _under_headings(lines[-earliness:]) if recognised else ClassList(_bare_names(text), [])
    if not found.rows:
        raise Refusal("The list has nobody in it.")
    if len(found.rows) > limits.CLASS_SIZE:
        raise Refusal(
            f"A class has at most {limits.CLASS_SIZE:,} people, and this list has {len(found.rows):,}."
        )
    return found


Line = tuple[int, list[str]]


def _split(text: str, delimiter: str, most: int | None = None) -> list[Line]:
    """The lines that have a letter or digit, each with its number. With `most`, the first so many, read leniently."""
    reader = csv.reader(
        io.StringIO(text, newline=None), delimiter=delimiter, skipinitialspace=True, strict=not most
    )
    lines: list[Line] = []
    try:
        for row in reader:
            if re.search(r"[^\W_]", "".join(row)):
                lines.append((reader.line_num, [printable(cell) for cell in row]))
            if len(lines) == most:
                break
    except csv.Error:
        if not most:
            after = lines[-1][0] if lines else 0
            raise Refusal(f"The list has a quotation mark out of place, after line {after}.") from None
    return lines


def _fields(cells: list[str]) -> list[str | None]:
    return [FIELD_UNDER.get(re.sub(r"[\W_]", "", cell).casefold()) for cell in cells]


def _find_headings(lines: list[Line]) -> tuple[int, int]:
    """How many headings the best line has, and its position negated, so that the first of equals is the greatest."""
    found = [(0, 0)]
    for position, (_, cells) in enumerate(lines[:LINES_BEFORE_THE_HEADINGS]):
        fields = set(filter(None, _fields(cells)))
        if fields & {"name", "first", "last"}:
            found.append((len(fields), -position))
    return max(found)


def _under_headings(lines: list[Line]) -> ClassList:
    (heading_line, headings), *body = lines
    fields = _fields(headings)
    for field in set(filter(None, fields)):
        if fields.count(field) > 1:
            both = " and ".join(f"“{it}”" for it, its in zip(headings, fields, strict=True) if its == field)
            raise Refusal(
                f"Line {heading_line} has {both}. Remove or rename the column that should not count."
            )
    width = max(number for number, heading in enumerate(headings, 1) if heading)
    rows = []
    for line, cells in body:
        if any(cells[width:]):
            raise Refusal(
                f"Line {line} has more cells than there are headings. Put quotes around a name with a comma."
            )
        if _fields(cells) != fields:
            given = dict.fromkeys(fields, "") | dict(zip(fields, cells, strict=False))
            # Beside a surname, "Name" is the first name.
            first = given.get("first") or (
                given.get("name", "") if "last" in given and "first" not in given else ""
            )
            name = (
                f"{first} {given.get('last', '')}".strip()
                if first
                else given.get("name") or given.get("last", "")
            )
            rows.append(_checked(Row(line, name, given.get("id"), given.get("email"), given.get("team"))))
    return ClassList(rows, [it for it, field in zip(headings, fields, strict=True) if it and not field])


def _bare_names(text: str) -> list[Row]:
    """A list without headings can only be one name to a line."""
    lines = [(number, line.strip()) for number, line in enumerate(text.splitlines(), 1)]
    for number, line in lines:
        if re.search(r"[\t;,@]", line):
            raise Refusal(
                f"Line {number} is more than a name, and no column is headed “name”. "
                "Begin with a line of headings, such as: name, id, email, team"
            )
    return [_checked(Row(number, printable(line))) for number, line in lines if printable(line)]


def _checked(row: Row) -> Row:
    if not row.name:
        raise Refusal(f"Line {row.line} has no name.")
    if row.email and not EMAIL.fullmatch(row.email):
        raise Refusal(f"Line {row.line} has “{row.email[:60]}” as its email, which is not an address.")
    if any(len(cell or "") > limits.CLASS_CELL_LENGTH for cell in row[1:]):
        raise Refusal(f"Line {row.line} has a cell of over {limits.CLASS_CELL_LENGTH} characters.")
    return row
