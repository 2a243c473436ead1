"""One match in play: it carries the referee's questions to the lines, and their answers back.

All players are asked at once, and a seat's report and next question follow each other without waiting for any
other seat. The referee hears of a round's faults only when it scores the round, so whatever is stored is whole
rounds. A runner never blocks and never writes to the database. `states.py` has the states that it goes through.
"""

import logging
from collections.abc import Callable, Sequence
from functools import partial
from time import perf_counter
from typing import Protocol, TypeVar

from django.db import Error as DatabaseError

from arena.base import limits
from arena.base.bus import feeds
from arena.base.bus.feeds import Topic
from arena.base.calls.line import GAME_FAILURE, CallKind, Line
from arena.base.calls.loop import Loop, Timer
from arena.base.names import listed
from arena.core.matches.leases import LeaseLost
from arena.core.matches.lifecycle import MOST_RESTARTS, rests_between_steps
from arena.core.matches.models import ENDED, Match, Seat, Status
from arena.core.matches.records import board_of, snapshot
from arena.play.workers.seating import Seating
from arena.play.workers.states import CALLED_OFF, IN_PLAY, TRANSITIONS, State
from games.contract import Move
from games.faults import Failure, Phase
from games.referee import SECONDS_ADDED_PER_MOVE
from games.table import Table
from games.tempo import Tempo

logger = logging.getLogger(__name__)
T = TypeVar("T")

GAME_FAILED = "The game or a house bot failed. The arena's terminal has the details."
BOTS_MAY_BE_TAKEN = "This match has had its bot for a long time. It will end if somebody else wants that bot."
SECONDS_BETWEEN_SNAPSHOTS = 0.1
SECONDS_UNTIL_SLOW = 0.4
SECONDS_PER_SLICE = 0.002
# A match on other people's bots goes flat out this long before its time is up, so as to finish and not be void.
SECONDS_TO_HURRY = 90


class RunnerHost(Protocol):
    @property
    def loop(self) -> Loop: ...

    @property
    def seating(self) -> Seating: ...

    def wants_time(self, runner: "Runner") -> None:
        """Call `go_on` soon, in turn with the other runners."""

    def came_to_rest(self, runner: "Runner") -> None:
        """The match is paused, over or stopped, and can be stored."""

    def start_again(self, runner: "Runner") -> None:
        """An outage destroyed a call to a bot that listens."""


class Runner:
    def __init__(self, match: Match, seats: Sequence[Seat], table: Table, host: RunnerHost) -> None:
        self.match, self.seats, self.table, self.referee = match, seats, table, table.referee
        self.state = State.NEW
        self.lines: dict[int, Line] = {}
        self.stored = self.referee.transcript.lengths()
        self.checkpoint_at = self.asked_at = 0.0
        self.void_reason = ""
        self.heard: set[int] = set()
        """The seats that have answered."""
        self._host, self._loop = host, host.loop
        self._awaited = 0
        self._moves: list[Move] = []
        self._milliseconds = [0] * len(seats)
        self._failures: dict[int, tuple[Phase, float, Failure]] = {}
        self._notice = ""
        self._pace, self._tempo = match.pace, Tempo(self.referee)
        self._last_asked = self._shown_at = self._counted_at = 0.0
        self._timers: dict[str, Timer] = {}
        self.topic = Topic.MATCH.of(match.pk)

    @property
    def lets_go(self) -> bool:
        """Whether it gives up its lease and bots, once it has come to rest."""
        return self.state is not State.PAUSED or rests_between_steps(self.match)

    def attempt(self, action: Callable[[], T]) -> T | None:
        """Runs anything that involves the game's or a house bot's code. If that fails, this match alone is void."""
        try:
            return action()
        except (LeaseLost, DatabaseError):
            raise
        except (Exception, SystemExit):
            logger.exception("Match %s failed", self.match.pk)
            if self.state is not State.STOPPED:
                self.stop(GAME_FAILED, at_once=True)
            return None

    def go_on(self) -> None:
        """Does whatever can be done now. Safe to call at any time."""
        self.attempt(self._go_on)

    def follow(
        self, status: str, pace: float | None, hurries: bool, rounds_allowed: int | None, sealed: bool
    ) -> None:
        """Takes up what was changed in the database since the match was claimed."""
        self.match.sealed, self.match.rounds_allowed = sealed, rounds_allowed
        if (self.match.pace, self.match.hurries) != (pace, hurries):
            self.match.pace, self.match.hurries, self._pace = pace, hurries, pace
            self._cancel("pace")
        if status in ENDED:
            # A call without a deadline, or to a person, could keep the bots from the next match for long.
            self.stop(at_once=self.match.debug or self.match.terms.with_people)
        elif not self.match.house_only:
            self.go_on()

    def stop(self, void_reason: str = "", *, at_once: bool = False) -> None:
        self.void_reason = self.void_reason or void_reason
        if self.state not in CALLED_OFF:
            self._enter(State.STOPPING)
            self._awaited -= sum(line.cancel() for line in self.lines.values())
        if self.state is State.STOPPING and (at_once or not self._awaited):
            self._rest(State.STOPPED)
            self.close()

    def close(self) -> None:
        for name in list(self._timers):
            self._cancel(name)
        for line in self.lines.values():
            self.attempt(line.close)

    def count_time(self) -> None:
        """Adds the time in play since this was last called to the match's `seconds`."""
        now = perf_counter()
        if self.state in IN_PLAY:
            self.match.seconds += now - self._counted_at
        self._counted_at = now

    def show(self) -> None:
        self._cancel("show")
        self._shown_at = self._loop.now
        if not self.match.sealed:
            self.count_time()
            self.referee.revealed = self.match.ended
            self.attempt(self._push_snapshot)

    def _push_snapshot(self) -> None:
        busy = self._blocked_names()
        notice = f"Waiting for {listed(busy)}, busy in another match." if busy else self._notice
        board = board_of(self.referee)
        feeds.push(self.topic, snapshot(self.match, self.seats, board, self._slow_seats(), notice))

    def _enter(self, state: State) -> None:
        assert state in TRANSITIONS[self.state], f"{self.state} cannot lead to {state}"
        self.state = state

    def _go_on(self) -> None:
        if self.state is State.NEW:
            self._start()
        if self.state is State.STOPPING:
            self.stop()
        if self.state is State.ASKING and not self._awaited:
            self._score()
        elif self.state is State.STARTING and not self._awaited:
            self._enter(State.BETWEEN_ROUNDS)
            self._last_asked = self._loop.now
            self._record_failures()
            self.referee.settle()
        elif self.state is State.PAUSED and not self._at_step_limit():
            self.count_time()
            self._enter(State.BETWEEN_ROUNDS)
            self.match.status = Status.RUNNING
        if self.state is State.BETWEEN_ROUNDS:
            self._choose_next_step()
            for line in self.lines.values():
                line.flush()
        if self.state is State.FINISHING and not self._awaited:
            self._rest(State.OVER)

    def _choose_next_step(self) -> None:
        if self.referee.over:
            self._finish()
        elif self._at_step_limit():
            if not self._awaited:
                self._rest(State.PAUSED)
        elif self.match.house_only and not self._pace:
            self._compute()
        elif not self._pace or self._is_due(self._pace):
            self._ask()

    def _start(self) -> None:
        self.count_time()
        self._enter(State.STARTING)
        self._shown_at = self.asked_at = self._loop.now
        if self.match.house_only:
            return
        self.lines = self._host.seating.open_lines(self.match, self.seats, self.referee, self._on_answer)
        self._share_allowance()
        if not self.referee.rounds_played:
            names = [seat.name for seat in self.seats]
            for number, line in self.lines.items():
                self._awaited += line.start(self.referee.rules.briefing(number, names))
        if self.lines and not self.match.rated:
            self._show_slow_seats()
        if self.match.terms.borrows_bots:
            self._after("time short", limits.BORROWED_BOT_SECONDS - SECONDS_TO_HURRY, self._time_is_short)
        if feeds.is_watched(self.topic):
            self.show()

    def _show_slow_seats(self) -> None:
        self._after("slow", SECONDS_UNTIL_SLOW, self._show_slow_seats)
        if self._slow_seats() and feeds.is_watched(self.topic):
            self.show()

    def _slow_seats(self) -> list[int]:
        """Those that somebody at the board is waiting for."""
        referee = self.referee
        attended = self.match.stepped or self.match.terms.with_people or self._blocked_names()
        if not attended or self._loop.now - self.asked_at < SECONDS_UNTIL_SLOW:
            return []
        if self.state is State.STARTING:
            asked = [n for n in self.lines if not (self.seats[n].bot_id and referee.game.protocol.stateless)]
            return [n for n in asked if n not in self.heard and n not in self._failures]
        owing = referee.to_move if self.state is State.ASKING else ()
        return [n for n in owing if n in self.lines and self._moves[n] is None and n not in self._failures]

    def _blocked_names(self) -> list[str]:
        return sorted(self.seats[number].name for number, line in self.lines.items() if line.is_blocked)

    def _at_step_limit(self) -> bool:
        allowed = self.match.rounds_allowed
        return allowed is not None and self.referee.rounds_played >= allowed

    def _is_due(self, pace: float) -> bool:
        interval = self._tempo.seconds_on_this_round(pace) if self.match.hurries else 1 / pace
        due, now = self._last_asked + interval, self._loop.now
        if now < due and not self.match.stepped:
            self._after("pace", due - now, self.go_on)
            return False
        # Counted from when it was due, so that the timers' lateness does not add up.
        self._last_asked = max(due, now - interval)
        return True

    def _ask(self) -> None:
        self._enter(State.ASKING)
        self.asked_at = self._loop.now
        state, rules, asked = self.referee.state, self.referee.rules, self.referee.to_move
        self._moves = [None] * rules.seats
        self._share_allowance()
        for number, line in self.lines.items():
            if number in asked:
                self._awaited += line.ask(rules.question(state, number))
        if not self._awaited:
            self._host.wants_time(self)

    def _share_allowance(self) -> None:
        """All seats get the largest, so a bot that fakes a slow network gives its opponent as much."""
        allowance = max([line.round_trip for line in self.lines.values()], default=0)
        for line in self.lines.values():
            line.allowance = allowance

    def _on_answer(
        self, seat: Seat, kind: CallKind, seconds: float, move: Move, failure: Failure | None
    ) -> None:
        number = seat.number
        self._awaited -= 1
        if kind == "move":
            self._moves[number] = move
            self._milliseconds[number] += round(seconds * 1000)
        elif kind == "report":
            # A bot may think while it takes a report, so that counts towards its next move.
            self._milliseconds[number] += round(max(seconds - SECONDS_ADDED_PER_MOVE, 0) * 1000)
        if failure is None:
            self.heard.add(number)
        elif failure is GAME_FAILURE:
            self.stop(GAME_FAILED, at_once=True)
        elif kind != "end" and self.state in IN_PLAY:
            if self.lines[number].lost_in_outage and self.match.losses < MOST_RESTARTS:
                self._host.start_again(self)
                return
            if kind == "report":
                self.referee.fault(number, kind, seconds, failure)
            else:
                self._failures[number] = kind, seconds, failure
        if not self._awaited:
            self.go_on()

    def _record_failures(self) -> None:
        for number in sorted(self._failures):
            self.referee.fault(number, *self._failures.pop(number))

    def _score(self) -> None:
        self._enter(State.BETWEEN_ROUNDS)
        referee, taken = self.referee, self._milliseconds
        self._milliseconds = [0] * len(taken)
        if len(referee.to_move) < len(taken):
            for number in self.lines.keys() - referee.to_move:
                self._milliseconds[number], taken[number] = taken[number], 0
        if self._failures:
            self._record_failures()
        self.table.play_round(self._moves, taken if self.lines or referee.transcript.milliseconds else None)
        for number, report in referee.reports():
            if line := self.lines.get(number):
                self._awaited += line.tell(report)
        self._show_soon()

    def _finish(self) -> None:
        self._enter(State.FINISHING)
        for number, line in self.lines.items():
            if (farewell := self.referee.rules.farewell(self.referee.state, number)) is not None:
                self._awaited += line.finish(farewell)

    def _compute(self) -> None:
        began, rounds = perf_counter(), 1
        while not self.referee.over and perf_counter() - began < SECONDS_PER_SLICE:
            # Twice as many each time, since a round may take a microsecond or the whole slice.
            self.table.play_on(rounds)
            rounds *= 2
        if self.referee.over:
            self._finish()
        else:
            self._show_soon()
            self._host.wants_time(self)

    def _show_soon(self) -> None:
        if feeds.is_watched(self.topic) and "show" not in self._timers and not self._at_step_limit():
            self._after("show", self._shown_at + SECONDS_BETWEEN_SNAPSHOTS - self._loop.now, self.show)

    def _time_is_short(self) -> None:
        if self.match.terms.with_people:
            contested = any(it.bot and it.bot.is_remote and it.bot.capacity == 1 for it in self.seats)
            if contested and not self.referee.game.protocol.stateless:
                self._notice = BOTS_MAY_BE_TAKEN
            return
        why = f"It held other people's bots for the {limits.BORROWED_BOT_SECONDS // 60} minutes allowed."
        self._after("time up", SECONDS_TO_HURRY, partial(self.stop, why, at_once=True))
        self._pace = None
        self.go_on()

    def _rest(self, state: State) -> None:
        self.count_time()
        self._enter(state)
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
