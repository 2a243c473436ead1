"""Rebuilds a stored match once, and keeps all that its replay needs.

The frames come in stretches, so that a long war of many armies is never sent, or held, whole.
"""

import gzip
import heapq
from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache
from itertools import chain, pairwise
from typing import Any, NamedTuple

import orjson

from arena.base.records import Record
from arena.core.matches.models import Match
from arena.core.matches.rebuilding import rebuilt
from arena.core.matches.records import PublicFault
from arena.core.matches.transcripts import load_transcript
from games.contract import Message
from games.referee import RECENT_ROUNDS
from games.transcript import Transcript

MOVES_PER_STRETCH = 20_000
MOST_CHART_POINTS = 400
MOMENTS_PER_KIND = 4
MOST_MOMENTS_PER_KIND = 8
"""With many players there is room for one moment of a kind each, such as their elimination."""
REPLAYS_KEPT = 16


class MomentRecord(Record):
    round: int
    kind: str
    caption: str


class SlowestMoves(Record):
    round: int
    slowest: list[int]


class SeatFault(PublicFault):
    seat: int


class ForfeitRecord(Record):
    round: int
    seat: int
    reason: str


class ReplayOverview(Record):
    rounds: int
    stretch_length: int
    moments: list[MomentRecord]
    samples: list[Message]
    milliseconds: list[SlowestMoves]
    faults: list[SeatFault]
    forfeits: list[ForfeitRecord]


class Replay(NamedTuple):
    """Each part is JSON, gzipped."""

    overview: bytes
    stretches: list[bytes]


def replay_of(match: Match) -> Replay:
    """Prefetch `seats`."""
    names = tuple(seat.name for seat in match.seats.all())
    return _replay(match, names, (match.seed, match.attempt, match.rounds_played, match.status))


@lru_cache(maxsize=REPLAYS_KEPT)
def _replay(match: Match, names: tuple[str, ...], progress: tuple[Any, ...]) -> Replay:
    """`progress` only keys the cache."""
    transcript = load_transcript(match.pk)
    referee, states = rebuilt(match, transcript)
    rounds, length = len(transcript.moves), MOVES_PER_STRETCH // len(names)
    points = min(MOST_CHART_POINTS, length)
    sampled = {rounds * point // points for point in range(points + 1)}
    weighed: dict[str, list[tuple[float, int, str]]] = defaultdict(list)
    stretches, samples = [], []
    frames: list[Message] = []
    for number, state in enumerate(chain([referee.state], states)):
        frames.append(referee.frame(number, state))
        if number in sampled:
            samples.append(frames[-1])
        for kind, caption, weight in referee.moments():
            weighed[kind].append((weight, number, caption))
        if number == rounds or (number + 1) % length == 0:
            stretches.append(pack(frames))
            # A stretch opens with the rounds that its first board shows as recent.
            frames = frames[1 - RECENT_ROUNDS :]
    moments = _troubles(transcript, names)
    most = max(MOMENTS_PER_KIND, min(len(names), MOST_MOMENTS_PER_KIND))
    for kind, found in weighed.items():
        moments += [(at, kind, caption.format(*names)) for _, at, caption in heapq.nlargest(most, found)]
    overview = ReplayOverview(
        rounds=rounds,
        stretch_length=length,
        moments=[MomentRecord(round=at, kind=kind, caption=caption) for at, kind, caption in sorted(moments)],
        samples=samples,
        milliseconds=_slowest(transcript.milliseconds, sorted(sampled)),
        faults=[SeatFault(fault) for fault in transcript.faults],
        forfeits=[ForfeitRecord(forfeit) for forfeit in transcript.forfeits],
    )
    return Replay(pack(overview), stretches)


def _troubles(transcript: Transcript, names: Sequence[str]) -> list[tuple[int, str, str]]:
    """The first forfeits, and the first fault of each kind by each player."""
    firsts = {(fault.seat, fault.kind): fault.round for fault in reversed(transcript.faults)}
    faults = [(number, "fault", f"{names[seat]} faults: {kind}") for (seat, kind), number in firsts.items()]
    forfeits = [(number, "forfeit", f"{names[seat]} forfeits") for number, seat, _ in transcript.forfeits]
    return sorted(faults)[:MOMENTS_PER_KIND] + forfeits[:MOMENTS_PER_KIND]


def _slowest(milliseconds: Sequence[Sequence[int]], marks: Sequence[int]) -> list[SlowestMoves]:
    """Each seat's slowest move up to each mark from the one before, so that thinning hides no spike."""
    return [
        SlowestMoves(round=end, slowest=[max(taken) for taken in zip(*milliseconds[start:end], strict=True)])
        for start, end in pairwise(marks)
        if start < len(milliseconds)
    ]


def pack(value: object) -> bytes:
    return gzip.compress(orjson.dumps(value, option=orjson.OPT_NON_STR_KEYS), compresslevel=3, mtime=0)
