"""A seat's conversation with a bot that listens for HTTP."""

import logging
from collections import deque
from typing import Any

from arena.base.addresses import Address
from arena.base.calls.client import IGNORED_BYTES, KEPT_BYTES, Client
from arena.base.calls.line import GAME_FAILURE, OnAnswer
from arena.base.calls.loop import Loop
from games.contract import Call, Message, Move, Protocol
from games.errors import BadMove
from games.faults import Failure, FaultKind, Phase

LONGEST_REPLY: dict[Phase, int] = {"start": IGNORED_BYTES, "move": KEPT_BYTES, "report": IGNORED_BYTES}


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

    def start(self, briefing: Message) -> bool:
        return self._queue("start", self._protocol.start(briefing, self._dialect))

    def ask(self, question: Message | None) -> bool:
        return self._queue("move", self._protocol.ask(question, self._dialect))

    def tell(self, report: Any) -> bool:
        return report is not None and self._queue("report", self._protocol.tell(report, self._dialect))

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
        if phase == "move" and failure is None:
            move, failure = read_move(self._protocol, self._client, body)
        if self._calls:
            self._send_next()
        self._on_answer(phase, seconds, move, failure)
