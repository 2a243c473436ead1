"""Which person in the class each row of a new list is. A row in doubt is left for the teacher to decide."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from arena.core.events.models import Student
from arena.features.classes.reading import Row, id_key, name_key

Key = tuple[str, str]


class Guess(NamedTuple):
    student: Student | None
    """`None` for somebody new, or while it is unclear."""
    choices: list[Student]
    """Whom else it could be. The teacher may choose one of them, or somebody new."""
    unclear: bool = False


def guess_people(rows: Sequence[Row], known: Sequence[Student]) -> list[Guess]:
    """A row is the person whose name it has, unless its id, email or username says otherwise."""
    people = _Index(known)
    found = [people.surely(row) for row in rows]
    claims = Counter(found)
    found = [it if claims[it] == 1 else None for it in found]
    taken = set(found)
    # Somebody whose id or email now stands beside another name may be anywhere in the list.
    displaced = {
        it for row, sure in zip(rows, found, strict=True) if not sure for it in people.pointed_at(row) - taken
    }
    listed_names = {name_key(row.name) for row in rows}
    row_numbers = {("id", str(number)) for number in range(max(len(rows), len(known)) + 1)}

    def guess(row: Row) -> Guess:
        named = {it for it in people.named(row) if it in displaced or _fits(row, it)}
        choices = sorted((people.pointed_at(row) | named) - taken, key=lambda it: it.pk)
        only = choices[0] if len(choices) == 1 and not people.named(row) else None
        if only and name_key(only.name) not in listed_names and _is_renamed(row, only, row_numbers):
            return Guess(only, choices)
        return Guess(None, choices, unclear=bool(choices))

    return [Guess(sure, []) if sure else guess(row) for row, sure in zip(rows, found, strict=True)]


class _Index:
    def __init__(self, known: Sequence[Student]) -> None:
        self._by_key: dict[Key, set[Student]] = defaultdict(set)
        for student in known:
            for key in {("name", name_key(student.name)), *_keys(student)}:
                self._by_key[key].add(student)

    def named(self, row: Row) -> set[Student]:
        return self._by_key["name", name_key(row.name)]

    def with_id(self, row: Row) -> set[Student]:
        return self._by_key["id", id_key(row.number)]

    def pointed_at(self, row: Row) -> set[Student]:
        """By id, email or username. Siblings share an email, and differ in name and id."""
        found = set[Student]().union(*(self._by_key[key] for key in _keys(row)))
        return (found & self.named(row)) | {it for it in found if not _has_another_id(row, it)}

    def surely(self, row: Row) -> Student | None:
        named, pointed_at, with_id = self.named(row), self.pointed_at(row), self.with_id(row)
        found = named & pointed_at if pointed_at else {it for it in named if _fits(row, it)}
        if len(found) > 1:
            found = {it for it in found if _fits(row, it)}
        return found.pop() if len(found) == 1 and (not with_id or found <= with_id) else None


def _keys(person: Row | Student) -> set[Key]:
    """What besides their name tells them from others."""
    keys = {("id", id_key(person.number)), ("email", (person.email or "").casefold())}
    return {key for key in keys if key[1]} | {("account", it.casefold()) for it in person.accounts}


def _has_another_id(row: Row, student: Student) -> bool:
    return bool(row.id and student.number and id_key(row.id) != id_key(student.number))


def _fits(row: Row, student: Student) -> bool:
    """Whether they agree on each of id, email and username that both have."""
    listed, stored = _keys(row), _keys(student)
    in_both = {kind for kind, _ in listed} & {kind for kind, _ in stored}
    return in_both == {kind for kind, _ in listed & stored}


def _is_renamed(row: Row, student: Student, row_numbers: set[Key]) -> bool:
    """Two of the first name, email, username and id must agree. An id that may only number the rows is no proof."""
    same_first_name = name_key(row.name).split()[0] == name_key(student.name).split()[0]
    agreeing = {kind for kind, _ in _keys(row) & _keys(student) - row_numbers}
    return _fits(row, student) and len(agreeing) + same_first_name > 1
