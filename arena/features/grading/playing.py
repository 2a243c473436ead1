"""Plays the matches that marks rest on: each bot against each baseline, and then a round robin."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

from arena.core.bots.players import Player
from arena.core.matches.lifecycle import create_matches, void_matches
from arena.core.matches.models import Match, Seat, Status
from arena.core.matches.transcripts import load_transcript
from arena.features.files.players import MATCHES_AT_ONCE
from arena.features.training.sparring.drafts import Sparring, seated
from arena.play.workers.inline import play
from arena.play.workers.worker import Worker
from games.competition.formats.round_robin import circle
from games.errors import Refusal
from games.faults import FaultKind

# No bot learns whom it plays, so friends cannot help each other, and the site shows nobody's results meanwhile.
ANONYMOUS = "student"
ROUND_ROBIN_MATCHES_EACH = 100
MATCHES_QUEUED_AT_ONCE = 1_000
SECONDS_BETWEEN_LOOKS = 0.25
TIMEOUTS_TO_STOP = 5

Progress = Callable[[float, float | None, str], object]


class Meeting(NamedTuple):
    """A match to play. Bots go by the number of their submission, and baselines by their name."""

    bot: int
    seat: int
    opponent: int | str
    dice: int
    """The same number gives the same seed."""


class Result(NamedTuple):
    """A match as one of its bots saw it."""

    match: int
    seat: int
    opponent: int | str
    points: float
    score: int
    faults: int


@dataclass
class Exam:
    worker: Worker
    sparring: Sparring
    baselines: Mapping[str, Player]
    matches: int
    """Against each baseline."""
    repeats: int | None
    """Meetings of each pair in the round robin, or `None` for as many as the size of the class needs."""

    def __post_init__(self) -> None:
        self.results: defaultdict[int, list[Result]] = defaultdict(list)
        self.stopped: dict[int, str] = {}
        """The bots that were too slow to play on, each with the reason."""
        self._open: dict[int, Meeting] = {}
        self._created: list[int] = []
        self._timeouts: Counter[int] = Counter()

    def _meetings(self, bots: list[int]) -> list[Meeting]:
        """A seed is the same for everyone, and no bot meets one twice, or it could remember its luck."""
        seats, count, repeats = self.sparring.seats(2), len(bots), self.repeats
        if repeats is None:
            repeats = max(2, math.ceil(ROUND_ROBIN_MATCHES_EACH / max(count - 1, 1)))
        turns = [
            (number % len(seats), name) for number in _evened(self.matches, seats) for name in self.baselines
        ]
        meetings = [Meeting(bot, *turn, dice) for dice, turn in enumerate(turns) for bot in bots]
        for number in _evened(repeats, seats):
            for pairs in circle(range(1, count + 1)):
                for one, other in pairs:
                    meetings.append(Meeting(bots[one - 1], number % 2, bots[other - 1], len(meetings)))
        return meetings

    def play(self, bots: Mapping[int, Player], show: Progress) -> None:
        """Raises `Refusal` if a match is void."""
        self._players: dict[int | str, Player] = dict([*bots.items(), *self.baselines.items()])
        meetings = self._meetings(list(bots))
        waiting, next_look = iter(meetings), 0.0
        self.worker.limit_to(MATCHES_AT_ONCE)

        def is_over() -> bool:
            nonlocal next_look
            if self.worker.loop.now < next_look and self.worker.runners:
                return False
            next_look = self.worker.loop.now + SECONDS_BETWEEN_LOOKS
            self._collect()
            if len(self._open) < MATCHES_QUEUED_AT_ONCE / 2:
                self._queue(waiting)
            done = len(self._created) - len(self._open)
            show(done, len(meetings), f"{done:,} of {len(meetings):,} matches")
            return not self._open

        play(self.worker, is_over)

    def forget(self) -> None:
        """Deletes the matches. Guests could read marks and seeds from them, and they would crowd the site's lists."""
        for start in range(0, len(self._created), MATCHES_QUEUED_AT_ONCE):
            Match.unfiltered.filter(pk__in=self._created[start : start + MATCHES_QUEUED_AT_ONCE]).delete()

    def _queue(self, waiting: Iterator[Meeting]) -> None:
        meetings = list(islice((it for it in waiting if not self._is_off(it)), MATCHES_QUEUED_AT_ONCE))
        drafts = [
            self.sparring.draft(
                seated(self._players[it.bot], it.seat, [self._players[it.opponent]]),
                self.sparring.dice(it.dice).getrandbits(63),
            )
            for it in meetings
        ]
        ids = [match.pk for match in create_matches(drafts)] if drafts else []
        self._open.update(zip(ids, meetings, strict=True))
        self._created += ids

    def _is_off(self, meeting: Meeting) -> bool:
        return meeting.bot in self.stopped or meeting.opponent in self.stopped

    def _collect(self) -> None:
        ours = Match.unfiltered.filter(pk__in=self._open)
        if void := ours.filter(status=Status.VOID).first():
            raise Refusal(f"Grading cannot go on: a match is void. {void.note}")
        ended = defaultdict(list)
        for seat in Seat.unfiltered.filter(match__in=ours.finished()):
            ended[seat.match_id].append(seat)
        for match_id, seats in ended.items():
            meeting = self._open.pop(match_id)
            own, other = seats[meeting.seat], seats[1 - meeting.seat]
            self._count(meeting.bot, own, meeting.opponent, other)
            if isinstance(meeting.opponent, int):
                self._count(meeting.opponent, other, meeting.bot, own)
        if self.stopped and (off := [pk for pk, meeting in self._open.items() if self._is_off(meeting)]):
            void_matches(Match.unfiltered.filter(pk__in=off), "Its bot was stopped.")
            self._open = {pk: meeting for pk, meeting in self._open.items() if not self._is_off(meeting)}

    def _count(self, bot: int, own: Seat, opponent: int | str, other: Seat) -> None:
        draw = self.sparring.game.draw_worth
        points = 0 if own.forfeited else draw if own.rank == other.rank else float(own.rank < other.rank)
        self.results[bot].append(Result(own.match_id, own.number, opponent, points, own.score, own.faults))
        if own.forfeited:
            faults = [fault for fault in load_transcript(own.match_id).faults if fault.seat == own.number]
            self._timeouts[bot] += own.out_of_time or any(it.kind == FaultKind.TIMEOUT for it in faults[-1:])
            late, played = self._timeouts[bot], len(self.results[bot])
            # Each of its matches waits out several deadlines, so the rest would take an hour.
            if late >= TIMEOUTS_TO_STOP and late > played / 2:
                self.stopped[bot] = (
                    f"It ran out of time in {late} of its first {played} matches, and was stopped."
                )


def _evened(matches: int, seats: range) -> range:
    """As many in each seat."""
    return range(matches + -matches % len(seats))
