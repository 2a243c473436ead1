"""The organiser's downloads about a class. They hold ids, emails and personal links, so nobody else gets them."""

import io
from collections import defaultdict
from collections.abc import Iterator, Sequence

from arena.core.bots import policy
from arena.core.bots.models import Bot
from arena.core.events.models import Event, Student
from arena.core.tournaments.models import Tournament
from arena.core.tournaments.overview import Overview
from arena.features.exports.sheets import Sheet

PERSON = ("name", "id", "email", "team")
STANDING = ("rank", "points", "wins", "draws", "losses", "score", "withdrawn")
WIDEST_COLUMN_PIXELS = 500


def link_of(student: Student, site: str) -> str:
    return f"{site}/class/{student.secret}"


def links(site: str) -> Sheet:
    return Sheet((*PERSON, "link"), [(*_person(it), link_of(it, site)) for it in Student.objects.all()])


def results(tournaments: Sequence[Tournament]) -> Sheet:
    """In each tournament, a row for each entrant, and then one for each student who had no bot in it."""
    students = {student.visitor: student for student in Student.objects.all()}

    def rows() -> Iterator[tuple[object, ...]]:
        for tournament in tournaments:
            overview = Overview(tournament, reveal=True)
            title = tournament.pk, tournament.name, overview.status.value
            for entrant, standing in overview.rows:
                person = _person(students.get(entrant.bot.owner))
                yield *title, *person, entrant.bot.name, *(getattr(standing, key) for key in STANDING)
            entered = {entrant.bot.owner for entrant in overview.entrants}
            for student in (it for visitor, it in students.items() if visitor not in entered):
                yield *title, *_person(student), *[None] * (1 + len(STANDING))

    return Sheet(("tournament", "tournament_name", "status", *PERSON, "bot", *STANDING), rows())


def bots_by_student(event: Event | None) -> defaultdict[str, list[Bot]]:
    """By `Student.visitor`."""
    bots = defaultdict(list)
    for bot in policy.entered(event).order_by("pk"):
        bots[bot.owner].append(bot)
    return bots


def as_workbook(sheet: Sheet) -> bytes:
    """Excel reads a CSV file by its language's separators and drops an id's leading zeros. A workbook is safe."""
    from xlsxwriter import Workbook

    file = io.BytesIO()
    with Workbook(file, {"in_memory": True, "strings_to_formulas": False, "strings_to_urls": False}) as book:
        page = book.add_worksheet()
        page.write_row(0, 0, sheet.columns, book.add_format({"bold": True}))
        for number, row in enumerate(sheet.rows, 1):
            for column, cell in enumerate(row):
                # `write` would take text in braces for a formula.
                (page.write_string if isinstance(cell, str) else page.write)(number, column, cell)
        page.freeze_panes(1, 0)
        page.autofit(WIDEST_COLUMN_PIXELS)
    return file.getvalue()


def _person(student: Student | None) -> tuple[str | None, ...]:
    return (student.name, student.number, student.email, student.team) if student else (None,) * len(PERSON)
