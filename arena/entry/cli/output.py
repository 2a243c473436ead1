"""What commands write: results on standard output, progress on standard error, and users' text as plain text."""

import json
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager

from arena.base.names import printable
from arena.features.submissions.submission import Submission

LINES_SHOWN_OF_A_MATCH = 10_000
LINES_SHOWN_OF_MANY = 20


def report(words: str) -> None:
    print(printable(words), file=sys.stderr)


def report_notes(submissions: Iterable[Submission]) -> None:
    for submission in submissions:
        for note in submission.notes:
            report(f"{submission.name}: {note}")


def print_json(value: object) -> None:
    print(json.dumps(value))


def print_columns(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    rows = list(rows)
    table = Table(box=box.SIMPLE_HEAD, show_edge=False)
    for column, heading in enumerate(headings):
        numeric = all(isinstance(row[column], int | float) for row in rows)
        table.add_column(heading, justify="right" if numeric else "left", overflow="fold")
    for row in rows:
        table.add_row(*(Text(str(cell)) for cell in row))
    Console(width=None if sys.stdout.isatty() else 1000).print(table)


@contextmanager
def progress_bar(title: str) -> Iterator[Callable[..., None]]:
    """Gives `show(done, total, words)`. It is drawn only on a terminal, and gone when the work is done."""
    if not sys.stderr.isatty():
        yield lambda done, total, words="": None
        return
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn

    first, last = (TextColumn(it, markup=False) for it in ("{task.description}", "{task.fields[words]}"))
    columns = first, BarColumn(), TimeElapsedColumn(), last
    with Progress(*columns, console=Console(stderr=True), transient=True) as progress:
        task = progress.add_task(title, total=None, words="")
        yield lambda done, total, words="": progress.update(task, completed=done, total=total, words=words)
