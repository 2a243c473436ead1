"""Reads a class list as course systems and spreadsheets export it. It needs no server and no database."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from arena.base import limits
from arena.features.classes.cells import Line
from arena.features.classes.columns import Column, check_meanings, is_canvas, plain, read_columns, words
from games.errors import Refusal

EMAIL = re.compile(r"[^@\s]+@[^@\s]+")
# What gradebooks write in the column of names, in rows that are about the assignments.
NOT_PEOPLE = re.compile("points(possible)?|date|classaverage|total|datum|punkte|fecha|puntos")
NO_TEAM = {"none", "na", "no", "noteam", "nogroup", "nogroups", "solo", "individual", "tbd"}
CANVAS_TEST_STUDENT = {"studenttest", "teststudent"}


class Row(NamedTuple):
    """`None` stands for a column that the list does not have."""

    line: int
    name: str
    id: str | None = None
    email: str | None = None
    team: str | None = None
    accounts: tuple[str, ...] = ()
    """All else by which the names of downloaded files may know the person, such as a username."""
    sort_name: str = ""
    """“Last, First” if the list tells them apart, and otherwise the name."""

    @property
    def number(self) -> str:
        """The id, under the name that a `Student` has for it."""
        return self.id or ""


class ClassList(NamedTuple):
    rows: list[Row]
    columns: list[Column]


def read_class_list(data: bytes | str, meanings: Mapping[str, str] | None = None) -> ClassList:
    """`meanings` corrects what columns mean, by their headings."""
    columns, body = read_columns(data, meanings or {})
    check_meanings(columns)
    canvas = is_canvas([column.heading for column in columns])
    rows = _once_each([row for line in body if (row := _row(line, columns, canvas))])
    if not rows:
        raise Refusal("The list has nobody in it.")
    return ClassList(rows, columns)


def name_key(name: str) -> str:
    """Equal for “Borel, Émile” and “emile borel”."""
    last, _, first = name.partition(",")
    return " ".join(words(f"{first} {last}")) or name


def id_key(number: str) -> str:
    """A spreadsheet drops the zeros at the start of an id."""
    return number.casefold().lstrip("0") or number


def _row(line: Line, columns: Sequence[Column], canvas: bool) -> Row | None:
    """Nothing for a line that is not about a person."""
    cells = [(it.meaning, cell) for it, cell in zip(columns, line.cells, strict=True) if it.meaning]
    given, accounts = dict(cells), tuple(cell for meaning, cell in cells if meaning == "account" and cell)
    name, first, last = (given.get(part, "") for part in ("name", "first", "last"))
    number, email = given.get("id"), given.get("email")
    label = plain(name + first + last)
    if canvas and label in CANVAS_TEST_STUDENT:
        return None
    if not (number or email or accounts) and (canvas or not label or NOT_PEOPLE.fullmatch(label)):
        return None
    if canvas and ", " in name:
        last, _, first = name.rpartition(", ")
    if any(it[:2] == ("identifier", "id") for it in columns):
        # GitHub's name is a nickname if anything, and the teacher's identifier may be the real one.
        is_a_name = re.fullmatch(r"[^\d@]+ [^\d@]+", number or "")
        name = ("" if is_a_name else name) or number or "".join(accounts[:1])
    name = f"{first} {last}".strip() or name
    if not name:
        raise Refusal(f"Line {line.number} has no name.")
    if email and not EMAIL.fullmatch(email):
        raise Refusal(f"Line {line.number} has “{email[:60]}” as its email, which is not an address.")
    if max(map(len, [name, *(cell for _, cell in cells)])) > limits.CLASS_CELL_LENGTH:
        raise Refusal(f"Line {line.number} has a cell of over {limits.CLASS_CELL_LENGTH} characters.")
    sort_name = f"{last}, {first}" if first and last else name
    team = given.get("team")
    if team and plain(team) in {"", *NO_TEAM}:
        team = ""
    return Row(line.number, name, number, email, team, accounts, sort_name)


def _once_each(rows: Sequence[Row]) -> list[Row]:
    """Drops a row that is repeated, and refuses two that nothing tells apart."""
    kept, alike = [], defaultdict[str, list[Row]](list)
    for row in rows:
        keys = [f"name {name_key(row.name)}", *([f"id {id_key(row.id)}"] if row.id else [])]
        twin = next((it for key in keys for it in alike[key] if not _are_two_people(it, row)), None)
        if twin is None:
            kept.append(row)
            for key in keys:
                alike[key].append(row)
        elif twin[1:] != row[1:] or not (row.id or row.email or row.accounts):
            raise Refusal(
                f"Lines {twin.line} and {row.line} look like one person, {row.name}. "
                "Remove one, or give each an id or email of their own."
            )
    return kept


def _are_two_people(one: Row, other: Row) -> bool:
    if one.id and other.id:
        return id_key(one.id) != id_key(other.id)
    emails = {it.email.casefold() for it in (one, other) if it.email}
    return len(emails) == 2 or len({it.accounts for it in (one, other) if it.accounts}) == 2
