"""Plays the matches that marks rest on: each bot against each baseline, and then a round robin."""

import math
from collections import Counter, deque
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from itertools import chain
from typing import NamedTuple

from arena.core.bots.players import Player
from arena.core.matches.lifecycle import create_matches, void_matches
from arena.core.matches.models import OPEN, Match, Seat, Status
from arena.core.matches.transcripts import load_transcript
from arena.features.files.players import MATCHES_AT_ONCE, enrol
from arena.features.files.programs import Programs
from arena.features.files.trial import try_out
from arena.features.submissions.submission import Submission
from arena.features.training.sparring.drafts import Sparring, seated
from arena.play.workers.inline import play
from arena.play.workers.worker import Worker
from games.competition.formats.round_robin import circle
from games.contract import Game
from games.errors import Refusal
from games.faults import FaultKind
from games.referee import FAULTED_MOVES_TO_FORFEIT

# No bot learns whom it plays, so friends cannot help each other, and the site shows nobody's results meanwhile.
ANONYMOUS = "student"
ROUND_ROBIN_MATCHES_EACH = 100
MATCHES_QUEUED_AT_ONCE = 200
TIMEOUTS_TO_STOP = 5

Opponent = Submission | str
"""A baseline goes by its name."""


class Meeting(NamedTuple):
    bot: Submission
    seat: int
    opponent: Opponent
    dice: int
    """The same number gives the same seed."""


class Result(NamedTuple):
    """A match as one of its bots saw it."""

    match: int
    seat: int
    opponent: Opponent
    points: float
    score: int
    faults: int


def usual_baselines(game: Game) -> list[str]:
    """An easy, a middling and a hard house bot. The champion thinks too long to meet a whole class by default."""
    names = [rung.name for rung in game.ladder[:-1]] or ["random"]
    return [f"house:{name}" for name in dict.fromkeys([names[0], names[len(names) // 2], names[-1]])]


class Exam:
    def __init__(self, worker: Worker, sparring: Sparring, baselines: Mapping[str, Player]) -> None:
        self.worker, self.sparring, self.game, self.baselines = worker, sparring, sparring.game, baselines
        self.results: dict[Submission, list[Result]] = {}
        self.problems: dict[Opponent, str] = {}
        """Why a bot could not play, or was stopped."""
        self._bots: dict[Submission, Player] = {}
        self._open: dict[int, Meeting] = {}
        self._timeouts: Counter[Submission] = Counter()

    def admit(self, programs: Programs, submissions: Sequence[Submission]) -> None:
        anonymous = [replace(it, name=ANONYMOUS) for it in submissions]
        trials = try_out(programs, self.game, anonymous, self.sparring.settings, FAULTED_MOVES_TO_FORFEIT)
        for submission, trial in zip(submissions, trials, strict=True):
            self.results[submission] = []
            if trial.problem:
                self.problems[submission] = trial.problem
            else:
                self._bots[submission] = Player(ANONYMOUS, enrol(trial.program))

    def play(self, matches: int, repeats: int | None, show: Callable[[float, float, str], object]) -> None:
        """So many against each baseline, and of each pair. Raises `Refusal` if a match is void."""
        meetings = self._meetings(list(self._bots), matches, repeats)
        waiting = deque(meetings)
        self.worker.limit_to(MATCHES_AT_ONCE)

        def is_over() -> bool:
            self._collect()
            while waiting and len(self._open) < MATCHES_QUEUED_AT_ONCE:
                self._queue([waiting.popleft() for _ in range(min(len(waiting), MATCHES_QUEUED_AT_ONCE))])
            done = len(meetings) - len(waiting) - len(self._open)
            show(done, len(meetings), f"{done:,} of {len(meetings):,} matches")
            return not self._open

        play(self.worker, is_over)

    def forget(self) -> None:
        """Deletes the matches. Guests could read marks and seeds from them, and they would crowd the site's lists."""
        Match.unfiltered.filter(seats__bot__in=[player.bot for player in self._bots.values()]).delete()

    def _meetings(self, bots: list[Submission], matches: int, repeats: int | None) -> list[Meeting]:
        """A seed is the same for everyone, and no bot meets one twice, or it could remember its luck."""
        seats = self.sparring.seats(2)
        if repeats is None:
            repeats = max(2, math.ceil(ROUND_ROBIN_MATCHES_EACH / max(len(bots) - 1, 1)))
        turns = [(at % len(seats), name) for at in _evened(matches, seats) for name in self.baselines]
        meetings = [Meeting(bot, *turn, dice) for dice, turn in enumerate(turns) for bot in bots]
        for number in _evened(repeats, seats):
            for one, other in chain.from_iterable(circle(range(1, len(bots) + 1))):
                meetings.append(Meeting(bots[one - 1], number % 2, bots[other - 1], len(meetings)))
        return meetings

    def _queue(self, meetings: list[Meeting]) -> None:
        meetings, drafts = [it for it in meetings if not self._is_off(it)], []
        for bot, seat, opponent, dice in meetings:
            other = self.baselines[opponent] if isinstance(opponent, str) else self._bots[opponent]
            seed = self.sparring.dice(dice).getrandbits(63)
            drafts.append(self.sparring.draft(seated(self._bots[bot], seat, [other]), seed))
        if drafts:
            self._open.update(zip([match.pk for match in create_matches(drafts)], meetings, strict=True))

    def _is_off(self, meeting: Meeting) -> bool:
        return meeting.bot in self.problems or meeting.opponent in self.problems

    def _collect(self) -> None:
        ended = Match.unfiltered.filter(pk__in=self._open).exclude(status__in=OPEN)
        for match in ended.prefetch_related("seats"):
            if match.status == Status.VOID:
                raise Refusal(f"Grading cannot go on: a match is void. {match.note}")
            meeting, seats = self._open.pop(match.pk), list(match.seats.all())
            own, other = seats[meeting.seat], seats[1 - meeting.seat]
            self._count(meeting.bot, own, meeting.opponent, other)
            if isinstance(meeting.opponent, Submission):
                self._count(meeting.opponent, other, meeting.bot, own)
        if off := [pk for pk, meeting in self._open.items() if self._is_off(meeting)]:
            void_matches(Match.unfiltered.filter(pk__in=off), "Its bot was stopped.")
            self._open = {pk: meeting for pk, meeting in self._open.items() if pk not in off}

    def _count(self, bot: Submission, own: Seat, opponent: Opponent, other: Seat) -> None:
        draw = self.game.draw_worth
        points = 0 if own.forfeited else draw if own.rank == other.rank else float(own.rank < other.rank)
        self.results[bot].append(Result(own.match_id, own.number, opponent, points, own.score, own.faults))
        if own.forfeited:
            faults = [fault for fault in load_transcript(own.match_id).faults if fault.seat == own.number]
            self._timeouts[bot] += own.out_of_time or any(it.kind == FaultKind.TIMEOUT for it in faults[-1:])
            late, played = self._timeouts[bot], len(self.results[bot])
            # Each of its matches waits out several deadlines, so the rest would take an hour.
            if late >= TIMEOUTS_TO_STOP and late > played / 2:
                self.problems[bot] = f"It ran out of time in {late} of {played} matches, and was stopped."


def _evened(matches: int, seats: range) -> range:
    """As many in each seat."""
    return range(matches + -matches % len(seats))
