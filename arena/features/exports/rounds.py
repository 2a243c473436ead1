"""`rounds.csv`: every move of some finished matches. It can have millions of rows, so it is made in pieces."""

from collections.abc import Iterator

import orjson
from django.db.models import QuerySet

from arena.core.matches.models import Match, Status
from arena.core.matches.rebuilding import RulesChanged, rebuilt
from arena.core.matches.transcripts import load_transcripts
from arena.features.exports.sheets import Sheet, csv_lines, without_formula
from games.contract import Move
from games.rows import ROUND_COLUMNS, round_rows
from games.transcript import Transcript

COLUMNS = ("match", *ROUND_COLUMNS)
MATCHES_AT_ONCE = 100
CHUNK_BYTES = 256 * 1024


def csv_chunks(matches: QuerySet[Match]) -> Iterator[bytes]:
    chunk, finished = Sheet(COLUMNS, []).as_csv(), matches.filter(status=Status.FINISHED).order_by("pk")
    ids = list(finished.values_list("pk", flat=True))
    for start in range(0, len(ids), MATCHES_AT_ONCE):
        batch = ids[start : start + MATCHES_AT_ONCE]
        transcripts = load_transcripts(batch)
        for match in finished.filter(pk__in=batch).prefetch_related("seats"):
            chunk += _lines_of(match, transcripts[match.pk])
            if len(chunk) >= CHUNK_BYTES:
                yield chunk
                chunk = b""
    yield chunk


def _lines_of(match: Match, transcript: Transcript) -> bytes:
    names = [without_formula(seat.name) for seat in match.seats.all()]
    try:
        rows = round_rows(*rebuilt(match, transcript), transcript, names)
        return csv_lines((match.pk, *row[:3], _cell(row[3]), *row[4:]) for row in rows)
    except RulesChanged:
        marked = {"match": match.pk, "fault": "rules-changed"}
        return csv_lines([[marked.get(column) for column in COLUMNS]])


def _cell(move: Move) -> object:
    if isinstance(move, str):
        return without_formula(move)
    return move if move is None or type(move) is int else without_formula(orjson.dumps(move).decode())
