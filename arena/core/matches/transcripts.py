"""Transcripts as they are stored: zlib around a JSON array of their parts."""

import zlib
from collections.abc import Iterable

import orjson

from arena.core.matches.models import Recording
from games.faults import Fault, Forfeit
from games.transcript import Printed, Transcript

COMPRESSION_LEVEL = 4


def pack(transcript: Transcript) -> bytes:
    # The printed lines are left out if there are none.
    parts = transcript.parts()[: None if transcript.printed else -1]
    return zlib.compress(orjson.dumps(parts, default=list), COMPRESSION_LEVEL)


def unpack(data: bytes | memoryview) -> Transcript:
    moves, milliseconds, faults, forfeits, *printed = orjson.loads(zlib.decompress(data))
    return Transcript(
        list(map(tuple, moves)),
        list(map(tuple, milliseconds)),
        list(map(Fault._make, faults)),
        list(map(Forfeit._make, forfeits)),
        [Printed._make(each) for part in printed for each in part],
    )


def load_transcripts(match_ids: Iterable[int]) -> dict[int, Transcript]:
    transcripts = {match_id: Transcript() for match_id in match_ids}
    recordings = Recording.objects.filter(match__in=transcripts).order_by("pk")
    for match_id, data in recordings.values_list("match", "data"):
        transcripts[match_id].extend(unpack(data))
    return transcripts


def load_transcript(match_id: int) -> Transcript:
    return load_transcripts([match_id])[match_id]
