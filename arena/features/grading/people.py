"""Says whose each submission is. Where a download and the class list leave a doubt, nobody gets it."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from arena.base.names import listed
from arena.features.classes.reading import Row
from arena.features.submissions.submission import Author, Submission

NOTHING = "No submission was found."


class Person(NamedTuple):
    row: Row
    submission: int | None
    """Its position in the download."""
    problem: str = ""


def authors_of(submissions: Sequence[Submission]) -> list[Person]:
    """In place of a class list."""
    return [
        Person(Row(0, author.name if len(it.authors) > 1 else it.name), number)
        for number, it in enumerate(submissions)
        for author in it.authors or [Author(it.name)]
    ]


def match_people(rows: Sequence[Row], submissions: Sequence[Submission]) -> list[Person]:
    """One for each row. A member of a team who handed in nothing gets the team's submission."""
    directory = Directory(rows)
    own: defaultdict[Row, set[int]] = defaultdict(set)
    of_team: defaultdict[str, set[int]] = defaultdict(set)
    doubts: dict[Row, str] = {}
    for number, submission in enumerate(submissions):
        for author in submission.authors or [Author(submission.name)]:
            found = directory.find(author)
            if len(found) > 1:
                who = listed([f"{row.name} (line {row.line})" for row in found])
                doubts |= dict.fromkeys(found, f"{source_of(submission)} could be that of {who}.")
            elif found:
                own[found[0]].add(number)
            if submission.path and len(found) < 2:
                for team in [found[0].team] if found else [author.name, *author.ids]:
                    of_team[_letters(team or "")].add(number)
    of_team.pop("", None)

    def person(row: Row) -> Person:
        with_code = {number for number in own[row] if submissions[number].path}
        numbers = sorted(with_code or of_team[_letters(row.team or "")] or sorted(own[row])[:1])
        if len(numbers) > 1:
            several = listed([source_of(submissions[number]) for number in numbers])
            return Person(row, None, f"There are several submissions: {several}. Keep one.")
        return Person(row, numbers[0]) if numbers else Person(row, None, doubts.get(row, NOTHING))

    return list(map(person, rows))


def source_of(submission: Submission) -> str:
    return submission.origin.name if submission.origin else submission.name


class Directory:
    def __init__(self, rows: Sequence[Row]) -> None:
        def index(keys: Iterable[Iterable[str | None]]) -> dict[str, list[Row]]:
            rows_by_key = defaultdict(list)
            for row, its_keys in zip(rows, keys, strict=True):
                for key in {key.casefold() for key in its_keys if key}:
                    rows_by_key[key].append(row)
            return rows_by_key

        # In this order, since the number in a Canvas file's name may happen to be somebody's id at the school.
        self._by_id = [
            index(row.accounts for row in rows),
            index([row.id] for row in rows),
            index([row.email, (row.email or "").partition("@")[0]] for row in rows),
        ]
        self._by_name = index(map(_spellings, rows))

    def find(self, author: Author) -> list[Row]:
        """The rows that could be meant. If an id and a name point to different people, those are both."""
        named = self._by_name.get(_letters(author.name), [])
        found = (by_id.get(key.casefold()) for by_id in self._by_id for key in author.ids)
        identified = next(filter(None, found), [])
        return [row for row in identified if row in named] or identified + named


def _spellings(row: Row) -> list[str]:
    """Also with the surname first, and without the letters that Canvas drops from the names of files."""
    *first, last = row.name.split()
    names = [row.name, row.sort_name, "".join([last, *first])]
    return [_letters(it) for name in names for it in (name, name.encode("ascii", "ignore").decode())]


def _letters(name: str) -> str:
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", name.casefold())))
