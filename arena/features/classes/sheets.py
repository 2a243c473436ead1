"""The organiser's downloads about a class. They hold ids, emails and personal links, so nobody else gets them."""

import io

from arena.core.events.models import Student
from arena.features.classes.models import Mark
from arena.features.exports.sheets import Sheet

PERSON = ("name", "id", "email", "team")
WIDEST_COLUMN_PIXELS = 500


def link_of(student: Student, site: str) -> str:
    return f"{site}/class/{student.secret}"


def links(site: str) -> Sheet:
    return Sheet((*PERSON, "link"), [(*person(it), link_of(it, site)) for it in Student.objects.all()])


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


def person(it: Student | Mark) -> tuple[str, ...]:
    return it.name, it.number, it.email, it.team
