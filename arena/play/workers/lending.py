"""Lets other matches use a bot between the calls of a casual match, in a game whose bots keep no state.

Such a match may wait long for a person, for its pace or for a slow bot, and some of its bots fall early. So it gives
up its claim on a bot that it is not asking, and claims the bot again for its next call.
"""

from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from arena.base import bus
from arena.base.bus.messages import Wake
from arena.base.calls.line import Line, OnAnswer
from arena.base.calls.loop import Loop, Timer
from arena.base.database import exclusive
from arena.core.bots.models import Kind
from arena.core.matches.lifecycle import rests_between_steps
from arena.core.matches.models import Claim, Lease, Match, Seat, Status
from arena.play.workers.claims import DUE, store_claims
from arena.play.workers.sharing import Allotment
from games.contract import Message, Move
from games.faults import Failure, Phase
from games.registry import get_game

SECONDS_BETWEEN_LOOKS = 0.25
# A bot that no other match wants is kept this long, which spares most calls a new claim and connection.
SECONDS_KEPT_IDLE = 2


class LentLine:
    """A `Line` that is open only while it holds its bot's claim. A question waits until the bot is free."""

    def __init__(
        self,
        lender: "Lender",
        match: Match,
        seat: Seat,
        reopen: Callable[[OnAnswer], Line],
        on_answer: OnAnswer,
    ) -> None:
        assert seat.bot is not None
        self.match, self.name, self.key = match, seat.name, seat.bot.key
        self.latest = reopen(self._on_answer)
        self.is_open = True
        self.calls_under_way = 0
        self.used_at = lender.loop.now
        self._lender, self._reopen, self._pass_on = lender, reopen, on_answer
        self._question: Message | None = None

    def start(self, briefing: Message) -> bool:
        return self._count(self.is_open and self.latest.start(briefing))

    def ask(self, question: Message | None) -> bool:
        if not self.is_open:
            self._question = question
            self._lender.wait(self)
            return True
        return self._count(self.latest.ask(question))

    def tell(self, report: Any) -> bool:
        return self._count(self.is_open and self.latest.tell(report))

    def drop_unsent(self) -> int:
        """Drops a question that waits for the bot. No answer follows for it."""
        return self._lender.stop_waiting(self)

    def close(self) -> None:
        self._lender.forget(self)
        self.hang_up()

    def hang_up(self) -> None:
        if self.is_open:
            self.is_open = False
            self.latest.close()

    def ask_again(self) -> None:
        self.latest, self.is_open = self._reopen(self._on_answer), True
        self.ask(self._question)

    def _count(self, answer_follows: bool) -> bool:
        self.calls_under_way += answer_follows
        return answer_follows

    def _on_answer(self, phase: Phase, seconds: float, move: Move, failure: Failure | None) -> None:
        self.calls_under_way -= 1
        self.used_at = self._lender.loop.now
        self._pass_on(phase, seconds, move, failure)


class Lender:
    def __init__(
        self, loop: Loop, lease: Lease, act: Callable[[Match, Callable[[], object]], object]
    ) -> None:
        """`act` runs something on behalf of a match, and then shows the match to its viewers."""
        self.loop, self._lease, self._act = loop, lease, act
        self._lines: dict[LentLine, bool] = {}
        """Each with whether its match waits for people or a pace, and so has time to spare for others."""
        self._waiting: set[LentLine] = set()
        self._timer: Timer | None = None

    def line(
        self,
        match: Match,
        seats: Sequence[Seat],
        seat: Seat,
        open_line: Callable[[OnAnswer], Line],
        on_answer: OnAnswer,
    ) -> Line:
        """A seat's line, which lends out its bot wherever that helps."""
        contested = seat.bot is not None and seat.kind != Kind.FILE and seat.bot.at_once == 1
        if match.rated or not contested or not get_game(match.game).protocol.stateless:
            return open_line(on_answer)
        with_people = any(other.kind == Kind.HUMAN for other in seats)
        if rests_between_steps(match) and not with_people:
            return open_line(on_answer)
        line = LentLine(self, match, seat, open_line, on_answer)
        self._lines[line] = with_people
        if self._timer is None:
            self._look_in(SECONDS_BETWEEN_LOOKS)
        return line

    def wait(self, line: LentLine) -> None:
        self._waiting.add(line)
        self._look_in(0)

    def stop_waiting(self, line: LentLine) -> bool:
        waited = line in self._waiting
        self._waiting.discard(line)
        return waited

    def forget(self, line: LentLine) -> None:
        self._lines.pop(line, None)
        self._waiting.discard(line)

    def _look_in(self, seconds: float) -> None:
        if self._timer:
            self._timer.cancel()
        self._timer = self.loop.call_later(seconds, self._look)

    def _look(self) -> None:
        self._timer = None
        if self._lines:
            self._look_in(SECONDS_BETWEEN_LOOKS)
            self._release()
            self._claim_again()

    def _release(self) -> None:
        idle = [line for line in self._lines if line.is_open and not line.calls_under_way]
        unhurried = [line for line in idle if self._lines[line] or line.match.pace]
        wanted = _wanted_elsewhere(unhurried) if unhurried else set()
        stale = self.loop.now - SECONDS_KEPT_IDLE
        if going := [line for line in idle if line in wanted or line.used_at < stale]:
            keys = defaultdict(list)
            for line in going:
                keys[line.match].append(line.key)
            for match in keys:
                self._act(
                    match, partial(_each, LentLine.hang_up, [line for line in going if line.match is match])
                )
            with exclusive():
                for match in keys:
                    Claim.objects.filter(match=match, lease=self._lease, key__in=keys[match]).delete()
            bus.to_workers(Wake())

    def _claim_again(self) -> None:
        if not self._waiting:
            return
        waiting = sorted(self._waiting, key=lambda line: (-line.match.priority, line.used_at))
        matches = list({line.match for line in waiting})
        with exclusive():
            ours = Match.with_sealed.open().filter(lease=self._lease, pk__in=[it.pk for it in matches])
            live = set(ours.values_list("pk", flat=True))
            allotment = Allotment(matches, DUE)
            admitted = [it for it in waiting if it.match.pk in live and allotment.admit(it.match, {it.key})]
            keys: dict[Match, set[str]] = {match: set() for match in matches}
            for line in admitted:
                keys[line.match].add(line.key)
            store_claims(self._lease, keys)
        self._waiting.difference_update(admitted)
        for match in matches:
            self._go_on(match, [line for line in admitted if line.match is match])

    def _go_on(self, match: Match, admitted: list[LentLine]) -> None:
        busy = sorted(line.name for line in self._waiting if line.match is match)
        match.note = f"Waiting for {', '.join(busy)}, busy in another match." if busy else ""
        self._act(match, partial(_each, LentLine.ask_again, admitted))


def _each(action: Callable[[LentLine], None], lines: list[LentLine]) -> None:
    for line in lines:
        action(line)


def _wanted_elsewhere(lines: list[LentLine]) -> set[LentLine]:
    going = Seat.with_sealed.filter(match__status__in=[Status.QUEUED, Status.RUNNING], match__held=False)
    matches_of = defaultdict(set)
    for key, match_id in going.filter(bot__key__in={it.key for it in lines}).values_list("bot__key", "match"):
        matches_of[key].add(match_id)
    return {line for line in lines if matches_of[line.key] - {line.match.pk}}
