"""Says whose each submission is. Where a download and the class list leave a doubt, nobody gets it."""

import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from functools import cache

from arena.base.names import listed
from arena.features.classes.reading import Row
from arena.features.grading.marks import Mark
from arena.features.submissions.submission import Author, Submission

NOTHING = "No submission was found."


def authors_of(submissions: Sequence[Submission]) -> list[Mark]:
    """In place of a class list."""
    return [
        Mark(Row(0, name), it)
        for it in submissions
        for name in ([author.name for author in it.authors] if len(it.authors) > 1 else [it.name])
    ]


def match_people(rows: Sequence[Row], submissions: Sequence[Submission]) -> list[Mark]:
    """An empty mark for each row. A member of a team who handed in nothing gets the team's submission."""
    own: defaultdict[Row, set[Submission]] = defaultdict(set)
    of_team: defaultdict[str, set[Submission]] = defaultdict(set)
    doubts: dict[Row, str] = {}
    for submission in submissions:
        for author in submission.authors or [Author(submission.name)]:
            found = _rows_of(author, rows)
            if len(found) > 1:
                who = listed([f"{row.name} (line {row.line})" for row in found])
                doubts |= dict.fromkeys(found, f"{submission.handed_in_as} could be that of {who}.")
            elif found:
                own[found[0]].add(submission)
            if submission.path and len(found) < 2:
                for team in [found[0].team] if found else [author.name, *author.ids]:
                    of_team[_letters(team or "")].add(submission)
    of_team.pop("", None)

    def mark(row: Row) -> Mark:
        playable = {it for it in own[row] if it.path} or of_team[_letters(row.team or "")]
        if len(playable) > 1:
            several = listed(sorted(it.handed_in_as for it in playable))
            return Mark(row, None, f"There are several submissions: {several}. Keep one.")
        submission = min(playable or own[row], key=submissions.index, default=None)
        return Mark(row, submission, "" if submission else doubts.get(row, NOTHING))

    return list(map(mark, rows))


def _rows_of(author: Author, rows: Sequence[Row]) -> list[Row]:
    """The rows that could be meant. If an id and a name point to different people, those are both."""
    name, keys = _letters(author.name), [key.casefold() for key in author.ids if key]
    named = [row for row in rows if name and name in _spellings(row)]
    found = ([row for row in rows if key in _ids(row)[kind]] for kind in range(3) for key in keys)
    identified: list[Row] = next(filter(None, found), [])
    return [row for row in identified if row in named] or identified + named


@cache
def _ids(row: Row) -> list[set[str]]:
    """The surest kind first, since the number in a Canvas file's name may happen to be somebody's id at the school."""
    kinds = row.accounts, [row.id], [row.email, (row.email or "").partition("@")[0]]
    return [{key.casefold() for key in keys if key} for keys in kinds]


@cache
def _spellings(row: Row) -> list[str]:
    """Also with the surname first, and without the letters that Canvas drops from the names of files."""
    *first, last = row.name.split()
    names = [row.name, row.sort_name, "".join([last, *first])]
    return [_letters(it) for name in names for it in (name, name.encode("ascii", "ignore").decode())]


def _letters(name: str) -> str:
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", name.casefold())))
