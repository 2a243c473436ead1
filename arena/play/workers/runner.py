"""One match in play: it carries the referee's questions to the lines, and their answers back.

All players are asked at once, and a seat's report and next question follow each other without waiting for any
other seat. A runner never blocks and never writes: it asks its host for time, and tells it when it has come to rest.
"""

import logging
from collections.abc import Callable, Sequence
from functools import partial
from time import perf_counter
from typing import Protocol

from django.db import Error as DatabaseError

from arena.base import limits
from arena.base.bus import feeds
from arena.base.bus.feeds import Topic
from arena.base.calls.line import Line
from arena.base.calls.loop import Loop, Timer
from arena.core.bots.models import Kind
from arena.core.matches.leases import LeaseLost
from arena.core.matches.lifecycle import rests_between_steps
from arena.core.matches.models import Match, Seat, Status
from arena.core.matches.records import board_of, snapshot
from arena.play.workers.seating import open_lines
from games.contract import Move
from games.faults import Failure, FaultKind, Phase
from games.table import Table

logger = logging.getLogger(__name__)

SECONDS_BETWEEN_SNAPSHOTS = 0.1
SECONDS_PER_SLICE = 0.002
# A match on borrowed bots drops its pace this long before its time is up, so as to finish and not be void.
SECONDS_TO_HURRY = 90
UNREACHABLE = (FaultKind.TIMEOUT, FaultKind.NO_CONNECTION, FaultKind.CONNECTION_LOST)


class Host(Protocol):
    @property
    def loop(self) -> Loop: ...

    def wants_time(self, runner: "Runner") -> None:
        """Call `go_on` soon, in turn with the others."""

    def came_to_rest(self, runner: "Runner") -> None:
        """It is over, paused or stopped, and no call is under way."""

    def lost_touch(self, runner: "Runner", seat: Seat, was_answering: bool) -> None:
        """A bot in a rated match cannot be reached. The host may set `suspended` while it finds out why."""


class Runner:
    def __init__(self, match: Match, seats: Sequence[Seat], table: Table, host: Host) -> None:
        self.match, self.seats, self.table, self.referee = match, seats, table, table.referee
        self.lines: dict[int, Line] = {}
        self.stored = self.referee.transcript.lengths()
        self.suspended = False
        self.stopped = False
        self.void_reason = ""
        self.heard: dict[int, float] = {}
        """The seats that have answered, with the time that their last call took."""
        self._host, self._loop = host, host.loop
        self._awaited = 0
        self._begun = self._started = self._asked = self._resting = False
        self._moves: list[Move] = []
        self._milliseconds: list[int] = []
        self._pace = match.pace
        self._last_asked = self._shown_at = self._clock_started = 0.0
        self._timers: dict[str, Timer] = {}

    @property
    def paused(self) -> bool:
        allowed = self.match.rounds_allowed
        return allowed is not None and self.referee.rounds_played >= allowed and not self.referee.over

    @property
    def lets_go(self) -> bool:
        """Whether it gives up its lease and bots, once it has come to rest."""
        return self.stopped or self.referee.over or rests_between_steps(self.match)

    def go_on(self) -> None:
        """Does whatever can be done now. Safe to call at any time."""
        try:
            self._go_on()
        except (LeaseLost, DatabaseError):
            raise
        except Exception:
            logger.exception("Match %s failed", self.match.pk)
            self.stop("The game or a house bot failed. The arena's terminal has the details.", at_once=True)

    def follow(self, status: str, pace: float | None, rounds_allowed: int | None, sealed: bool) -> None:
        """Takes up what was changed in the database since the match was claimed."""
        self.match.sealed, self.match.rounds_allowed = sealed, rounds_allowed
        if self.match.pace != pace:
            self.match.pace = self._pace = pace
            self._cancel("pace")
        if status == Status.VOID:
            # A call without a deadline, or to a person, could keep the bots from the next match for long.
            self.stop(at_once=self.match.debug or any(seat.kind == Kind.HUMAN for seat in self.seats))
        elif self._begun and not self.match.computed:
            self.go_on()

    def stop(self, void_reason: str = "", *, at_once: bool = False) -> None:
        self.stopped, self.suspended = True, False
        self.void_reason = self.void_reason or void_reason
        if at_once:
            self.close()
        if not self._awaited:
            self._come_to_rest()

    def close(self) -> None:
        for name in list(self._timers):
            self._cancel(name)
        for line in self.lines.values():
            line.close()
        self._awaited = 0

    def count_time(self) -> None:
        """Adds the time in play since this was last called to the match's `seconds`."""
        now = perf_counter()
        if self._begun and not self._resting:
            self.match.seconds += now - self._clock_started
        self._clock_started = now

    def show(self) -> None:
        self._cancel("show")
        self._shown_at = self._loop.now
        if not self.match.sealed:
            self.count_time()
            feeds.push(
                Topic.MATCH.of(self.match.pk), snapshot(self.match, self.seats, board_of(self.referee))
            )

    def _go_on(self) -> None:
        if not self._begun and not self.stopped:
            self._begin()
        if self.suspended or (self._awaited and (self._asked or not self._started)):
            return
        referee = self.referee
        if self._asked and not self.stopped:
            self._score()
        elif not self._started:
            self._started, self._last_asked = True, self._loop.now
            referee.settle()
        if (
            self.stopped
            or not referee.state.to_move
            or (self.match.rounds_allowed is not None and self.paused)
        ):
            if not self._awaited:
                self._come_to_rest()
        elif self.match.computed and not self._pace:
            self._compute()
        elif not self._pace or self._is_due(self._pace):
            self._ask()

    def _begin(self) -> None:
        self.count_time()
        self._begun = True
        self._shown_at = self._loop.now
        if not self.match.computed:
            self.lines = open_lines(self._loop, self.match, self.seats, self.referee, self._on_answer)
        if not self.referee.rounds_played:
            names = [seat.name for seat in self.seats]
            for number, line in self.lines.items():
                self._awaited += line.start(self.referee.rules.briefing(number, names))
        if self.match.time_limited:
            self._after("hurry", limits.BORROWED_BOT_SECONDS - SECONDS_TO_HURRY, self._hurry)
        if not self.match.computed:
            self.show()

    def _is_due(self, pace: float) -> bool:
        due = self._last_asked + 1 / pace
        now = self._loop.now
        if now < due and not self.match.stepped:
            self._after("pace", due - now, self.go_on)
            return False
        # Counted from when it was due, so that the timers' lateness does not add up.
        self._last_asked = max(due, now - 1 / pace)
        return True

    def _ask(self) -> None:
        if self._resting:
            self.count_time()
            self._resting, self.match.status = False, Status.RUNNING
        state, rules = self.referee.state, self.referee.rules
        self._asked = True
        self._moves, self._milliseconds = [None] * rules.seats, [0] * rules.seats
        for number, line in self.lines.items():
            if number in state.to_move:
                self._awaited += line.ask(rules.question(state, number))
        if not self._awaited:
            self._host.wants_time(self)

    def _on_answer(
        self, seat: Seat, phase: Phase, seconds: float, move: Move, failure: Failure | None
    ) -> None:
        number = seat.number
        self._awaited -= 1
        if not self.match.debug and seat.bot_id:
            self.referee.charge(number, seconds)
        if phase == "move":
            self._moves[number], self._milliseconds[number] = move, round(seconds * 1000)
        if failure is None:
            self.heard[number] = seconds
        else:
            self.referee.fault(number, phase, seconds, failure)
            if failure.kind in UNREACHABLE and self.match.rated and seat.bot and not self.stopped:
                self._host.lost_touch(self, seat, number in self.heard or seat.bot.online)
        if not self._awaited:
            self.go_on()

    def _score(self) -> None:
        referee = self.referee
        asked = referee.state.to_move
        self._asked = False
        if self.lines:
            referee.transcript.milliseconds.append(tuple(self._milliseconds))
        self.table.play_round(self._moves)
        for number, line in self.lines.items():
            if number in asked:
                self._awaited += line.tell(referee.rules.report(referee.state, number))
        self._show_soon()

    def _compute(self) -> None:
        table, referee = self.table, self.referee
        began, rounds = perf_counter(), 1
        while referee.state.to_move and perf_counter() - began < SECONDS_PER_SLICE:
            # In growing strides, since a round may take a microsecond or a whole slice.
            table.play_on(rounds)
            rounds *= 2
        if referee.over:
            self._come_to_rest()
        else:
            self._show_soon()
            self._host.wants_time(self)

    def _show_soon(self) -> None:
        if "show" not in self._timers and not self.paused:
            self._after("show", self._shown_at + SECONDS_BETWEEN_SNAPSHOTS - self._loop.now, self.show)

    def _hurry(self) -> None:
        minutes = limits.BORROWED_BOT_SECONDS // 60
        why = f"It held other people's bots for the {minutes} minutes allowed."
        self._after("time up", SECONDS_TO_HURRY, partial(self.stop, why, at_once=True))
        self._pace = None
        self.go_on()

    def _come_to_rest(self) -> None:
        if not self._resting or self.stopped:
            self.count_time()
            self._resting = True
            self._cancel("show")
            self._host.came_to_rest(self)

    def _after(self, name: str, seconds: float, action: Callable[[], object]) -> None:
        def run() -> None:
            del self._timers[name]
            action()

        if name not in self._timers:
            self._timers[name] = self._loop.call_later(seconds, run)

    def _cancel(self, name: str) -> None:
        if timer := self._timers.pop(name, None):
            timer.cancel()
