"""What a class list would change in the class. Nothing here stores anything."""

from collections.abc import Mapping, Sequence
from copy import copy
from typing import Literal, NamedTuple

from arena.base.errors import Conflict
from arena.base.names import looks
from arena.core.events.models import Student
from arena.features.classes.matching import guess_people
from arena.features.classes.reading import Row, id_key

DETAILS = ("name", "number", "email", "team", "accounts")
Outcome = Literal["new", "changed", "same", "unclear"]


class Change(NamedTuple):
    outcome: Outcome
    student: Student
    """As they are afterwards."""
    line: int
    before: Student | None
    choices: list[Student]


def changes_from(rows: Sequence[Row], known: Sequence[Student], answers: Mapping[int, int]) -> list[Change]:
    teams = {looks(it.team).casefold(): it.team for it in known}
    lines: dict[Student, int] = {}
    changes = []
    for row, (before, choices) in zip(rows, guess_people(rows, known), strict=True):
        unclear = choices and not before and row.line not in answers
        if row.line in answers:
            before = next((it for it in choices if it.pk == answers[row.line]), None)
            if not choices or (answers[row.line] and not before):
                raise Conflict(f"That is not among the choices for line {row.line}. See the preview again.")
        if before and lines.setdefault(before, row.line) != row.line:
            raise Conflict(f"Lines {lines[before]} and {row.line} cannot both be {before.name}.")
        student = _updated(before or Student(), row)
        # "red" is the team "Red".
        student.team = teams.setdefault(looks(student.team).casefold(), student.team)
        same = before and all(getattr(before, field) == getattr(student, field) for field in DETAILS)
        outcome: Outcome = "unclear" if unclear else "same" if same else "changed" if before else "new"
        changes.append(Change(outcome, student, row.line, before, choices))
    return changes


def _updated(before: Student, row: Row) -> Student:
    student = copy(before)
    student.name, student.email = row.name, row.email or before.email
    student.team = before.team if row.team is None else row.team
    student.accounts = sorted({*before.accounts, *row.accounts})
    if row.id and (id_key(row.id) != id_key(before.number) or len(row.id) > len(before.number)):
        student.number = row.id
    return student
