"""Transcripts as they are stored: zlib around a JSON array of moves, milliseconds, faults and forfeits."""

import zlib
from collections.abc import Iterable

import orjson

from arena.core.matches.models import Recording
from games.faults import Fault, Forfeit
from games.transcript import Transcript

COMPRESSION_LEVEL = 4


def pack(transcript: Transcript) -> bytes:
    parts = [transcript.moves, transcript.milliseconds, transcript.faults, transcript.forfeits]
    return zlib.compress(orjson.dumps(parts, default=list), COMPRESSION_LEVEL)


def unpack(data: bytes | memoryview) -> Transcript:
    moves, milliseconds, faults, forfeits = orjson.loads(zlib.decompress(data))
    return Transcript(
        list(map(tuple, moves)),
        list(map(tuple, milliseconds)),
        list(map(Fault._make, faults)),
        list(map(Forfeit._make, forfeits)),
    )


def load_transcripts(match_ids: Iterable[int]) -> dict[int, Transcript]:
    transcripts = {match_id: Transcript() for match_id in match_ids}
    recordings = Recording.objects.filter(match__in=transcripts).order_by("pk")
    for match_id, data in recordings.values_list("match", "data"):
        transcripts[match_id].extend(unpack(data))
    return transcripts


def load_transcript(match_id: int) -> Transcript:
    return load_transcripts([match_id])[match_id]
