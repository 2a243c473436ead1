"""A seat's conversation with a bot that listens for HTTP."""

import logging
from collections import deque
from typing import Any

from arena.base.addresses import Address
from arena.base.calls.client import IGNORED_BYTES, KEPT_BYTES, Client
from arena.base.calls.line import GAME_FAILURE, LONGEST_ROUND_TRIP, OnAnswer
from arena.base.calls.loop import Loop
from games.contract import Call, Message, Move, Protocol
from games.errors import BadMove
from games.faults import Failure, FaultKind, Phase

LONGEST_REPLY: dict[Phase, int] = {"start": IGNORED_BYTES, "move": KEPT_BYTES, "report": IGNORED_BYTES}

# What each call adds to the clock covers this much with room to spare, so on a good network a call is charged whole.
NETWORK_SECONDS_CHARGED = 0.05
WEIGHT_OF_A_NEW_CALL = 0.2


class NetworkTime:
    """The part of a call that is the network's. It goes by the starts and reports, which need no thinking.

    The TCP handshake would not do: a tunnel or proxy near the arena answers it.
    """

    def __init__(self) -> None:
        self.seconds: float | None = None

    def charge_for(self, client: Client, phase: Phase, seconds: float) -> float:
        """Learns from the client's last call, which succeeded, and returns the seconds to take off the clock."""
        if phase != "move":
            # The start opens a connection, which later calls may not need to.
            trips = client.round_trips if phase == "report" and seconds > LONGEST_ROUND_TRIP else 1
            usual = min(seconds, LONGEST_ROUND_TRIP * trips)
            before = usual if self.seconds is None else self.seconds
            self.seconds = before + (usual - before) * WEIGHT_OF_A_NEW_CALL
        elif self.seconds is None:
            # A game with nothing but moves.
            self.seconds = min(client.handshake_seconds, LONGEST_ROUND_TRIP)
        forgiven = self.seconds - NETWORK_SECONDS_CHARGED
        return max(seconds - forgiven, 0) if forgiven > 0 else seconds


def read_move(protocol: Protocol, client: Client, body: bytes) -> tuple[Move, Failure | None]:
    try:
        return protocol.read_move(body), None
    except BadMove as error:
        return None, client.failure(FaultKind.NO_MOVE, str(error))
    except Exception:
        logging.getLogger(__name__).exception("A game could not read a move")
        return None, GAME_FAILURE


class HttpLine:
    """A `Line`. A call made while another is under way waits its turn, and its deadline runs from then."""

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
    ) -> None:
        self.network = NetworkTime()
        self._protocol = protocol
        self._dialect = dialect or protocol.dialects[0]
        self._on_answer = on_answer
        self._calls: deque[tuple[Phase, Call]] = deque()
        self._client = Client(
            loop,
            address,
            deadline,
            self._on_reply,
            pinned_ip=pinned_ip,
            fresh_connections=fresh_connections,
            waits_for_ports=True,
        )

    @property
    def fresh_connections(self) -> bool:
        """The bot has shown that it needs a connection for each call."""
        return self._client.fresh_connections

    @property
    def is_calling(self) -> bool:
        return bool(self._calls)

    def start(self, briefing: Message) -> bool:
        return self._queue("start", self._protocol.start(briefing, self._dialect))

    def ask(self, question: Message | None) -> bool:
        return self._queue("move", self._protocol.ask(question, self._dialect))

    def tell(self, report: Any) -> bool:
        return report is not None and self._queue("report", self._protocol.tell(report, self._dialect))

    def drop_unsent(self) -> int:
        """Drops the calls that wait their turn, and returns their number. No answer follows for them."""
        unsent = max(len(self._calls) - 1, 0)
        for _ in range(unsent):
            self._calls.pop()
        return unsent

    def close(self) -> None:
        self._calls.clear()
        self._client.close()

    def _queue(self, phase: Phase, call: Call | None) -> bool:
        if call is None:
            return False
        self._calls.append((phase, call))
        if len(self._calls) == 1:
            self._send_next()
        return True

    def _send_next(self) -> None:
        phase, call = self._calls[0]
        self._client.send(call, LONGEST_REPLY[phase])

    def _on_reply(self, seconds: float, body: bytes, failure: Failure | None) -> None:
        phase = self._calls.popleft()[0]
        move = None
        if failure is None:
            seconds = self.network.charge_for(self._client, phase, seconds)
        if phase == "move" and failure is None:
            move, failure = read_move(self._protocol, self._client, body)
        if self._calls:
            self._send_next()
        self._on_answer(phase, seconds, move, failure)
