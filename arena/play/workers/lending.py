"""Lets other matches use a bot between the calls of a casual match, in a game whose bots keep no state.

Such a match may wait long for a person, for its pace or for a slow bot, and some of its bots fall early. So four times
a second it gives up its claims on the bots that it is not asking, and it claims each again for its next call.
"""

from collections.abc import Callable
from typing import Any

from arena.base import bus
from arena.base.bus.messages import Wake
from arena.base.calls.line import CallKind, Line, OnAnswer
from arena.base.calls.loop import Loop
from arena.base.database import exclusive
from arena.core.matches.models import Claim, Lease, Match
from arena.play.workers.claims import DUE, store_claims
from arena.play.workers.sharing import Allotment
from games.contract import Message, Move
from games.faults import Failure

SECONDS_BETWEEN_LOOKS = 0.25


class LentLine(Line):
    """It is open only while it holds its bot's claim. A question waits until the bot is free."""

    def __init__(
        self,
        lender: "Lender",
        match: Match,
        key: str,
        reopen: Callable[[OnAnswer], Line],
        on_answer: OnAnswer,
    ) -> None:
        self.match, self.key = match, key
        self.open: Line | None = reopen(self._on_answer)
        self.is_calling = False
        self._lender, self._reopen, self._pass_on = lender, reopen, on_answer
        self._question: Message | None = None
        lender.lines.add(self)

    def start(self, briefing: Message) -> bool:
        return self.open is not None and self.open.start(briefing)

    def ask(self, question: Message | None) -> bool:
        self._question, self.is_calling = question, True
        if self.open is None:
            self._lender.claim_soon()
        else:
            self.open.allowance = self.allowance
            self.open.ask(question)
        return True

    def tell(self, report: Any) -> bool:
        return self.open is not None and self.open.tell(report)

    def flush(self) -> None:
        if self.open:
            self.open.flush()

    def cancel(self) -> int:
        dropped = self.open.cancel() if self.open else self.is_calling
        self.is_calling &= not dropped
        return dropped

    def close(self) -> None:
        self._lender.lines.discard(self)
        self.hang_up()

    def hang_up(self) -> None:
        if self.open:
            self.open.close()
            self.open = None

    def ask_again(self) -> None:
        self.open, self.is_blocked = self._reopen(self._on_answer), False
        self.ask(self._question)

    def _on_answer(self, kind: CallKind, seconds: float, move: Move, failure: Failure | None) -> None:
        assert self.open is not None
        self.is_calling, self.round_trip = False, self.open.round_trip
        self.fresh_connections, self.lost_in_outage = self.open.fresh_connections, self.open.lost_in_outage
        self._pass_on(kind, seconds, move, failure)


class Lender:
    def __init__(
        self, loop: Loop, lease: Lease, act: Callable[[Match, Callable[[], object]], object]
    ) -> None:
        """`act` runs something on behalf of a match."""
        self.lines: set[LentLine] = set()
        self._loop, self._lease, self._act = loop, lease, act
        self._will_claim = False

    def claim_soon(self) -> None:
        if not self._will_claim:
            self._will_claim = True
            self._loop.call_later(0, self._claim_again)

    def look(self) -> None:
        """Call it every `SECONDS_BETWEEN_LOOKS`."""
        if idle := [line for line in self.lines if line.open and not line.is_calling]:
            for line in idle:
                self._act(line.match, line.hang_up)
            with exclusive():
                for match in {line.match for line in idle}:
                    keys = [line.key for line in idle if line.match is match]
                    Claim.objects.filter(match=match, lease=self._lease, key__in=keys).delete()
            bus.to_workers(Wake())
        self._claim_again()

    def _claim_again(self) -> None:
        self._will_claim = False
        waiting = [line for line in self.lines if line.is_calling and not line.open]
        if not waiting:
            return
        waiting.sort(key=lambda line: (-line.match.priority, line.match.pk))
        matches = list({line.match for line in waiting})
        with exclusive():
            ours = Match.unfiltered.open().filter(lease=self._lease, pk__in=[it.pk for it in matches])
            live, allotment = set(ours.values_list("pk", flat=True)), Allotment(matches, DUE)
            admitted = [it for it in waiting if it.match.pk in live and allotment.admit(it.match, {it.key})]
            store_claims(
                self._lease, {it: {own.key for own in admitted if own.match is it} for it in matches}
            )
        for line in waiting:
            line.is_blocked = True
        for line in admitted:
            self._act(line.match, line.ask_again)
