"""`rounds.csv`: every move of some finished matches. It can have millions of rows, so it is made in pieces."""

import codecs
import csv
import io
from collections.abc import Iterable, Iterator, Sequence

import orjson
from django.db.models import QuerySet

from arena.core.matches.models import Match, Status
from arena.core.matches.rebuilding import RulesChanged, rebuilt
from arena.core.matches.transcripts import load_transcripts
from arena.features.exports.sheets import without_formula
from games.contract import Move
from games.rows import ROUND_COLUMNS, round_rows
from games.transcript import Transcript

COLUMNS = ("match", *ROUND_COLUMNS)
MATCHES_AT_ONCE = 100
CHUNK_BYTES = 256 * 1024


def csv_chunks(matches: QuerySet[Match]) -> Iterator[bytes]:
    # With the mark by which Excel knows UTF-8.
    chunk = codecs.BOM_UTF8 + _lines([COLUMNS])
    ids = list(matches.filter(status=Status.FINISHED).order_by("pk").values_list("pk", flat=True))
    for start in range(0, len(ids), MATCHES_AT_ONCE):
        batch = ids[start : start + MATCHES_AT_ONCE]
        transcripts = load_transcripts(batch)
        for match in (
            matches.filter(pk__in=batch, status=Status.FINISHED).order_by("pk").prefetch_related("seats")
        ):
            chunk += _lines_of(match, transcripts[match.pk])
            if len(chunk) >= CHUNK_BYTES:
                yield chunk
                chunk = b""
    yield chunk


def _lines_of(match: Match, transcript: Transcript) -> bytes:
    names = [without_formula(seat.name) for seat in match.seats.all()]
    try:
        rows = round_rows(*rebuilt(match, transcript), transcript, names)
        return _lines((match.pk, *row[:3], _cell(row[3]), *row[4:]) for row in rows)
    except RulesChanged:
        marked = {"match": match.pk, "fault": "rules-changed"}
        return _lines([[marked.get(column) for column in COLUMNS]])


def _cell(move: Move) -> object:
    if isinstance(move, str):
        return without_formula(move)
    return move if move is None or type(move) is int else without_formula(orjson.dumps(move).decode())


def _lines(rows: Iterable[Sequence[object]]) -> bytes:
    text = io.StringIO(newline="")
    csv.writer(text).writerows(rows)
    return text.getvalue().encode()
