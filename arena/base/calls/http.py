"""A seat's conversation with a bot that listens for HTTP."""

import logging
import math
from collections import deque
from contextlib import suppress
from functools import partial
from typing import Any, Literal

from arena.base.addresses import Address
from arena.base.calls.client import IGNORED_BYTES, KEPT_BYTES, Client
from arena.base.calls.line import GAME_FAILURE, LONGEST_ROUND_TRIP, CallKind, Line, OnAnswer
from arena.base.calls.loop import Loop, Timer
from arena.base.calls.outages import SECONDS_BETWEEN_CALLS, SECONDS_TO_COUNT_WITNESSES
from arena.base.calls.roll_call import RollCaller
from games.contract import Call, Message, Move, Protocol
from games.errors import BadMove
from games.faults import Failure, FaultKind

WEIGHT_OF_A_NEW_CALL = 0.2


class HttpLine(Line):
    """A call made while another is under way waits its turn, and its deadline runs from then."""

    def __init__(
        self,
        loop: Loop,
        protocol: Protocol,
        address: Address,
        dialect: str,
        deadline: float | None,
        on_answer: OnAnswer,
        *,
        pinned_ip: str = "",
        fresh_connections: bool = False,
        room: RollCaller | None = None,
        patient: bool = False,
        shortest_outage: float = 0,
    ) -> None:
        """`room` is for a bot on another machine, which an outage excuses. A `patient` line waits out any outage.

        A call counts as lost in an outage only if that lasted longer than `shortest_outage`.
        """
        self._loop, self._protocol, self._on_answer = loop, protocol, on_answer
        self._dialect, self._deadline = dialect or protocol.dialects[0], deadline or math.inf
        self._room, self._patient, self._shortest_outage = room, patient, shortest_outage
        self._calls: deque[tuple[CallKind | Literal["about"], Call]] = deque()
        self._about: Message = {}
        self._reached_at = -math.inf
        self.last_seconds = 0.0
        """All the time that the last call took, the network's too."""
        self._knows_round_trip = False
        self._retry: Timer | None = None
        self.client = Client(
            loop,
            address,
            deadline,
            self._on_reply,
            pinned_ip=pinned_ip,
            fresh_connections=fresh_connections,
            waits_for_ports=True,
            seconds_left=self._seconds_left,
        )

    def start(self, briefing: Message) -> bool:
        self._queue("about", self._protocol.about)
        return self._queue("start", self._protocol.start(briefing, self._dialect))

    def ask(self, question: Message | None) -> bool:
        return self._queue("move", self._protocol.ask(question, self._dialect))

    def tell(self, report: Any) -> bool:
        return report is not None and self._queue("report", self._protocol.tell(report, self._dialect))

    def finish(self, farewell: Message) -> bool:
        return self._queue("end", self._protocol.end(farewell, self._dialect))

    def cancel(self) -> int:
        """The call under way is waited for, so that it does not delay the bot's next match."""
        unsent = [self._calls.pop()[0] for _ in range(len(self._calls) - 1)]
        return len(unsent) - unsent.count("about")

    def close(self) -> None:
        if self._retry:
            self._retry.cancel()
        self._calls.clear()
        self.client.close()

    def _queue(self, kind: CallKind | Literal["about"], call: Call | None) -> bool:
        if call is not None:
            self._calls.append((kind, call))
            if len(self._calls) == 1:
                self._send_next()
        return call is not None

    def _send_next(self) -> None:
        kind, call = self._calls[0]
        self.client.send(call, KEPT_BYTES if kind in ("move", "about") else IGNORED_BYTES)

    def _excused_until(self) -> float:
        if self._room is None:
            return -math.inf
        return self._room.outages.excused_until(self._reached_at, self._loop.now, patient=self._patient)

    def _seconds_left(self, sent_at: float) -> float:
        """A request that has gone out is not given up during an outage, since TCP may yet deliver it."""
        began = max(sent_at, self._excused_until()) if self.client.connected else sent_at
        due, now, room = began + self.allowance + self._deadline, self._loop.now, self._room
        if room and now - sent_at >= SECONDS_BETWEEN_CALLS:
            room.call(urgent=False)
        if due > now or room is None or not self.client.connected:
            return min(due - now, SECONDS_BETWEEN_CALLS)
        return 0 if room.fault_stands(due, patient=self._patient) else SECONDS_TO_COUNT_WITNESSES

    def _on_reply(self, seconds: float, body: bytes, failure: Failure | None) -> None:
        client, room, now, excused = self.client, self._room, self._loop.now, False
        if room and failure and not client.connected and not client.refused:
            self._retry_or_fail(room, now, seconds, failure)
            return
        if room:
            if not failure or failure.kind != FaultKind.TIMEOUT:
                room.hear()
            in_outage = self._reached_at > -math.inf and self._excused_until() >= now - seconds
            cut_off = in_outage and room.outages.seconds > self._shortest_outage
            lost = failure is not None and failure.kind in (FaultKind.TIMEOUT, FaultKind.CONNECTION_LOST)
            self.lost_in_outage, charged = lost and cut_off, min(seconds, now - self._excused_until())
            excused, self._reached_at, seconds = charged < seconds, now - seconds, charged
        if failure is None:
            self._learn_round_trip(seconds if self._calls[0][0] == "report" and not excused else None)
        if failure is None and seconds > self._deadline + self.allowance:
            failure = client.failure(FaultKind.TIMEOUT, f"No complete reply within {self._deadline:g} s.")
        self._conclude(seconds, body, failure)

    def _retry_or_fail(self, room: RollCaller, failed_at: float, seconds: float, failure: Failure) -> None:
        """Nothing was sent, so the call can be tried again for as long as an outage excuses the bot."""
        if self._excused_until() >= failed_at:
            room.call(urgent=True)
            self._retry = self._loop.call_later(SECONDS_BETWEEN_CALLS, self._send_next)
        elif room.fault_stands(failed_at, patient=self._patient):
            self._conclude(seconds, b"", failure)
        else:
            again = partial(self._retry_or_fail, room, failed_at, seconds, failure)
            self._retry = self._loop.call_later(SECONDS_TO_COUNT_WITNESSES, again)

    def _conclude(self, seconds: float, body: bytes, failure: Failure | None) -> None:
        kind, move = self._calls.popleft()[0], None
        self.fresh_connections, self.last_seconds = self.client.fresh_connections, seconds
        charged = (
            self._deadline if failure and failure.kind == FaultKind.TIMEOUT else seconds - self.allowance
        )
        if failure is None:
            move, failure = self._read(kind, body)
        if self._calls:
            self._send_next()
        if kind != "about":
            self._on_answer(kind, min(max(charged, 0), self._deadline), move, failure)

    def _read(self, kind: str, body: bytes) -> tuple[Move, Failure | None]:
        try:
            if kind == "move":
                move = self._protocol.read_move(body)
                if self._about:
                    move, self._about = self._protocol.with_about(move, self._about), {}
                return move, None
            if kind == "about":
                with suppress(BadMove):
                    self._about = self._protocol.read_about(body)
        except BadMove as error:
            return None, self.client.failure(FaultKind.NO_MOVE, str(error))
        except Exception:
            logging.getLogger(__name__).exception("A game could not read a move")
            return None, GAME_FAILURE
        return None, None

    def _learn_round_trip(self, seconds: float | None) -> None:
        """Reports need no thinking. The handshake is only a first guess, since a tunnel near the arena answers it."""
        if seconds is not None:
            trips = self.client.round_trips if seconds > LONGEST_ROUND_TRIP else 1
            weight = WEIGHT_OF_A_NEW_CALL if self._knows_round_trip else 1
            self.round_trip += (min(seconds, LONGEST_ROUND_TRIP * trips) - self.round_trip) * weight
            self._knows_round_trip = True
        elif not self.round_trip:
            self.round_trip = min(self.client.handshake_seconds, LONGEST_ROUND_TRIP)
