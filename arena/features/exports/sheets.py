"""Tables to take away. Those of standings, matches and ratings hold only what anyone may see."""

import codecs
import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import groupby
from operator import itemgetter
from typing import Any

import orjson

from arena.core.events.models import Event
from arena.core.matches.models import MatchQuerySet, Seat
from arena.core.tournaments.models import Tournament
from arena.core.tournaments.records import tournament_record
from arena.features.ratings.leaderboard import Leaderboard
from games.contract import Message

# Where a cell starts, or would in a spreadsheet that splits at semicolons, and a formula follows.
FORMULA = re.compile(r'(^|[;\t\r\n])(?=[\s"]*[=+\-@＝＋－＠])')

WIDEST_COLUMN_PIXELS = 500

RECORD = ("wins", "draws", "losses")
STANDINGS = ("rank", "name", "points", *RECORD, "byes", "score", "withdrawn", "seed", "bot")
RATINGS = ("rank", "name", "version", "rating", "low", "high", "too_close_to_next", "matches", *RECORD, "bot")
MATCH_FIELDS = {
    "match": "match_id",
    "game": "match__game",
    "tournament": "match__fixture__tournament",
    "round": "match__fixture__round",
    "rated": "match__rated",
    "rounds_played": "match__rounds_played",
    "seconds": "match__seconds",
    "ended_at": "match__ended_at",
}
SEAT_FIELDS = {
    "seat": "number",
    "name": "name",
    "rank": "rank",
    "score": "score",
    "faults": "faults",
    "forfeited": "forfeited",
    "bot": "bot_id",
    "version": "bot_version",
}


@dataclass(frozen=True)
class Sheet:
    columns: Sequence[str]
    rows: Iterable[Sequence[object]]

    def as_csv(self) -> bytes:
        rows = ([without_formula(it) if isinstance(it, str) else it for it in row] for row in self.rows)
        # Excel needs the byte order mark to read UTF-8.
        return codecs.BOM_UTF8 + csv_lines([self.columns]) + csv_lines(rows)

    def as_xlsx(self) -> bytes:
        """Excel reads a CSV file by its language's separators and drops an id's leading zeros. This is safe."""
        from xlsxwriter import Workbook

        file = io.BytesIO()
        with Workbook(file, {"in_memory": True}) as book:
            page, bold = book.add_worksheet(), book.add_format({"bold": True})
            # Or some text would be taken for a formula or a link.
            page.add_write_handler(str, type(page).write_string)
            for number, row in enumerate([self.columns, *self.rows]):
                page.write_row(number, 0, row, None if number else bold)
            page.freeze_panes(1, 0)
            page.autofit(WIDEST_COLUMN_PIXELS)
        return file.getvalue()

    def as_json(self) -> bytes:
        return b"[" + b",\n".join(map(orjson.dumps, self.records())) + b"]"

    def records(self) -> Iterator[Message]:
        return (dict(zip(self.columns, row, strict=True)) for row in self.rows)


class MatchSheet(Sheet):
    """CSV has one row for each seat, so that any number of players fits. JSON has one record for each match."""

    def records(self) -> Iterator[Message]:
        shared = len(MATCH_FIELDS)
        for match, seats in groupby(self.rows, itemgetter(slice(shared))):
            players = [dict(zip(SEAT_FIELDS, seat[shared:], strict=True)) for seat in seats]
            yield {**dict(zip(MATCH_FIELDS, match, strict=True)), "players": players}


def standings(tournaments: Iterable[Tournament]) -> Sheet:
    records = (tournament_record(tournament, matches=False) for tournament in tournaments)
    rows = (
        (record["id"], record["name"], record["status"], *itemgetter(*STANDINGS)(standing))
        for record in records
        for standing in record["standings"]
    )
    return Sheet(("tournament", "tournament_name", "status", *STANDINGS), rows)


def matches(chosen: MatchQuerySet) -> Sheet:
    """The finished ones."""
    fields = MATCH_FIELDS | SEAT_FIELDS
    seats = Seat.objects.filter(match__in=chosen.finished()).values_list(*fields.values())
    seconds, ended_at = (list(fields).index(column) for column in ("seconds", "ended_at"))

    def tidy(row: list[Any]) -> list[Any]:
        row[seconds] = round(row[seconds], 4)
        row[ended_at] = row[ended_at] and row[ended_at].isoformat(timespec="seconds")
        return row

    return MatchSheet(tuple(fields), (tidy(list(row)) for row in seats.iterator()))


def ratings(game: str, event: Event | None) -> Sheet:
    table = Leaderboard(game, event, all_versions=True, exact=True)
    return Sheet(RATINGS, map(itemgetter(*RATINGS), table.rows))


def csv_lines(rows: Iterable[Iterable[object]]) -> bytes:
    text = io.StringIO(newline="")
    csv.writer(text).writerows(rows)
    return text.getvalue().encode()


@lru_cache(maxsize=4096)
def without_formula(text: str) -> str:
    return FORMULA.sub(r"\1'", text)
