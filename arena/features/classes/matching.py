"""Which person in the class each row of a new list is. A row in doubt is left for the teacher to decide."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from arena.core.events.models import Student
from arena.features.classes.reading import Row, id_key, name_key

Key = tuple[str, str]
Guess = tuple[Student | None, list[Student]]
"""Who a row is, and those among whom the teacher may choose. With choices and no student, it is unclear."""


def guess_people(rows: Sequence[Row], known: Sequence[Student]) -> Iterator[Guess]:
    """A row is the person whose name it has, unless its id, email or username says otherwise."""
    people = _Index(known)
    found = [people.surely(row) for row in rows]
    taken = {student for student, claims in Counter(found).items() if student and claims == 1}
    # Somebody whose id or email now stands beside another name may be anywhere in the list.
    doubtful = [row for row, student in zip(rows, found, strict=True) if student not in taken]
    displaced = {it for row in doubtful for it in people.pointed_at(row)}
    listed_names = {name_key(row.name) for row in rows}
    row_numbers = {("id", str(number)) for number in range(max(len(rows), len(known)) + 1)}
    for row, student in zip(rows, found, strict=True):
        if student in taken:
            yield student, []
            continue
        named = {it for it in people.named(row) if it in displaced or not _differences(row, it)}
        choices = sorted((people.pointed_at(row) | named) - taken, key=lambda it: it.pk)
        only = choices[0] if len(choices) == 1 and not people.named(row) else None
        is_renamed = only and name_key(only.name) not in listed_names and _is_renamed(row, only, row_numbers)
        yield only if is_renamed else None, choices


class _Index:
    def __init__(self, known: Sequence[Student]) -> None:
        self._by_key: dict[Key, set[Student]] = defaultdict(set)
        for student in known:
            for key in {("name", name_key(student.name)), *_keys(student)}:
                self._by_key[key].add(student)

    def named(self, row: Row) -> set[Student]:
        return self._by_key["name", name_key(row.name)]

    def pointed_at(self, row: Row) -> set[Student]:
        """By id, email or username. Siblings share an email, and differ in name and id."""
        found = set[Student]().union(*(self._by_key[key] for key in _keys(row)))
        return {it for it in found if it in self.named(row) or "id" not in _differences(row, it)}

    def surely(self, row: Row) -> Student | None:
        named, pointed_at = self.named(row), self.pointed_at(row)
        with_id = self._by_key["id", id_key(row.number)]
        found = named & pointed_at if pointed_at else {it for it in named if not _differences(row, it)}
        if len(found) > 1:
            found = {it for it in found if not _differences(row, it)}
        return found.pop() if len(found) == 1 and (not with_id or found <= with_id) else None


def _keys(person: Row | Student) -> set[Key]:
    """What besides their name tells them from others."""
    keys = {("id", id_key(person.number)), ("email", (person.email or "").casefold())}
    return {key for key in keys if key[1]} | {("account", it.casefold()) for it in person.accounts}


def _differences(row: Row, student: Student) -> set[str]:
    """Those of id, email and username that both have, and on which they disagree."""
    listed, stored = _keys(row), _keys(student)
    return (dict(listed).keys() & dict(stored).keys()) - dict(listed & stored).keys()


def _is_renamed(row: Row, student: Student, row_numbers: set[Key]) -> bool:
    """Two of the first name, email, username and id must agree. An id that may only number the rows is no proof."""
    same_first_name = name_key(row.name).split()[0] == name_key(student.name).split()[0]
    agreeing = {kind for kind, _ in _keys(row) & _keys(student) - row_numbers}
    return not _differences(row, student) and len(agreeing) + same_first_name > 1
