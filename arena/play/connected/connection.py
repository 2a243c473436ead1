"""The web process's end of a player's conversation, the same for both transports.

It passes the line's messages on in order and without gaps, and the player's answers back. It touches neither the
database nor a thread, except to register for a tournament.
"""

import asyncio
import secrets
import time
from collections.abc import Callable
from time import monotonic

from arena.base import bus
from arena.play.connected import messages
from arena.play.connected.bus_messages import Answer, BrokeLimit, Resend, Resent, ToPlayer
from arena.play.connected.identities import Identity
from arena.play.connected.line import FLOOD
from arena.play.connected.messages import Dismissal, Place
from games.contract import Message
from games.faults import FaultKind

# Each request earns one more message, so a bot that only answers never runs short.
MESSAGES_IN_A_BURST = 100
MESSAGES_PER_SECOND = 20
MOST_UNSENT = 5_000
SECONDS_BETWEEN_RESUMES = 0.25
LATENCY_SMOOTHING = 0.1


def new_connection_id() -> str:
    """Later ones sort higher, which is how processes agree on the one that stays."""
    return f"{time.time_ns():016x}{secrets.token_hex(2)}"


class Connection:
    def __init__(
        self,
        identity: Identity,
        connection_id: str,
        after: Place | None,
        on_request: Callable[["Connection", Message], object],
    ) -> None:
        self.identity = identity
        self.id = connection_id
        self.stage = 0
        """How far a polling session had come when it moved here. Of two with one `id`, the further stays."""
        self.news = asyncio.Event()
        """Set while there is something to `take`."""
        self.dismissal: Dismissal | None = None
        self.latency: float | None = None
        self.showed_life = True
        """Whether it was heard from since `DatabaseSync` last looked. An open socket alone proves nothing."""
        self.invited_to: set[int] = set()
        self.line: str | None = after.line if after else None
        self.number = after.number if after else -1
        """With `line`, the last message of a match that the player is known to have."""
        self.asked_at: float | None = None
        self._player = identity.player
        self._to_line: bus.Sender = bus.to_workers
        self._on_request = on_request
        self._unsent: list[str] = []
        self._caught_up = False
        """`line` and `number` are of a message that went out on this very connection."""
        self._resend_tag = secrets.token_hex(4)
        """Not `id`, which a polling session keeps when it moves on to another process and another place."""
        self._ended = False
        self._more_to_resend = False
        self._resumed_at = 0.0
        self._last_answer: Message | None = None
        self._allowance = float(MESSAGES_IN_A_BURST)
        self._allowance_at = monotonic()

    def send(self, text: str) -> None:
        if not self.dismissal:
            self._unsent.append(text)
            self.news.set()
        if len(self._unsent) > MOST_UNSENT:
            self._unsent.clear()
            self.dismiss(Dismissal("not-reading", "The bot has stopped reading its messages.", retry=True))

    def take(self) -> list[str]:
        unsent, self._unsent = self._unsent, []
        self.news.clear()
        if self._more_to_resend:
            self._more_to_resend = False
            self.resume()
        return unsent

    def dismiss(self, dismissal: Dismissal) -> None:
        if not self.dismissal:
            self._unsent.append(dismissal.text)
            self.dismissal = dismissal
            self.news.set()

    def note_latency(self, seconds: float) -> None:
        known = seconds if self.latency is None else self.latency
        self.latency = known + LATENCY_SMOOTHING * (seconds - known)

    # From the player.

    def spend(self) -> bool:
        """Counts one message against the flood limit, and says whether to go on with it."""
        now = monotonic()
        earned = (now - self._allowance_at) * MESSAGES_PER_SECOND
        self._allowance, self._allowance_at = min(self._allowance + earned, MESSAGES_IN_A_BURST) - 1, now
        if self._allowance < 0:
            self.cut_off()
        return not self.dismissal

    def cut_off(self) -> None:
        if not self.dismissal:
            words = f"Cut off for sending more than {MESSAGES_PER_SECOND} unasked-for messages a second."
            self.dismiss(Dismissal(FLOOD, words, retry=True))
            bus.to_workers(BrokeLimit(self._player, FLOOD, words))

    def refuse_too_large(self) -> None:
        words = str(messages.TooLarge())
        self.send(messages.refusal(None, FaultKind.TOO_LARGE, words))
        bus.to_workers(BrokeLimit(self._player, FaultKind.TOO_LARGE, words))

    def hear(self, data: str | bytes) -> None:
        if not self.spend():
            return
        try:
            message = messages.read(data)
        except messages.TooLarge:
            self.refuse_too_large()
            return
        except messages.Unreadable as error:
            self.send(messages.refusal(None, "unreadable", str(error)))
            return
        if message["type"] in messages.ANSWERS:
            self._pass_on(message)
        elif message["type"] == "ping":
            self.send(messages.write("pong", request=message["id"]))
        elif message["type"] == "hello":
            self.send(messages.refusal(message["id"], "unasked", "This connection has said hello already."))
        else:
            self._on_request(self, message)

    def _pass_on(self, answer: Message) -> None:
        if self.line and self.asked_at is not None and answer["id"] == f"{self.line}.{self.number}":
            self._to_line(Answer(self._player, self.line, self.number, answer))
            self.note_latency(monotonic() - self.asked_at)
            self.asked_at, self._last_answer = None, answer
        elif (place := messages.read_place(answer["id"])) is None or place.line != self.line:
            self.send(messages.refusal(answer["id"], "unasked"))
        elif not self._ended:
            bus.to_workers(Answer(self._player, *place, answer))
        elif self._last_answer and self._last_answer["id"] == answer["id"]:
            self.send(messages.refusal(answer["id"], "duplicate"))
        elif answer["type"] != "ready":
            self.send(messages.refusal(answer["id"], "late", "That match is over."))

    # From the line.

    def resume(self) -> None:
        self._resumed_at = monotonic()
        bus.to_workers(Resend(self._player, self._resend_tag, self.line, self.number))

    def on_message(self, message: ToPlayer) -> None:
        _, text, line, number = message
        ends = text.startswith('{"type":"end"')
        if line == self.line and number <= self.number:
            return
        # An `end` is passed on even after a gap, since its line is closed and cannot resend.
        if not line:
            self.send(text)
        elif number == (self.number + 1 if line == self.line else 0) or (ends and line == self.line):
            self.line, self.number, self._caught_up, self._ended = line, number, True, ends
            self._deliver(text)
        else:
            self._resume_soon()

    def on_resent(self, resent: Resent) -> None:
        _, tag, line, missed, reached, more = resent
        if tag != self._resend_tag:
            return
        has = self.number if line == self.line and self._caught_up else -1
        if reached < has:
            return
        self.line, self.number, self._caught_up, self._ended = line, reached, True, False
        self._more_to_resend = more
        for number, text in missed:
            if number > has:
                self._deliver(text)
        if more:
            self.news.set()

    def on_still_waiting(self, line: str, number: int) -> None:
        """The line still waits, so one of us may have missed a message on the bus."""
        if (line, number) != (self.line, self.number) or not self._caught_up:
            self._resume_soon()
        elif self._last_answer and self._last_answer["id"] == f"{line}.{number}":
            bus.to_workers(Answer(self._player, line, number, self._last_answer, True))

    def _deliver(self, text: str) -> None:
        asks = text.startswith(('{"type":"start"', '{"type":"turn"'))
        self.asked_at = monotonic() if asks else None
        self._allowance += asks
        self._to_line = bus.reply
        self.send(text)

    def _resume_soon(self) -> None:
        if not self._more_to_resend and monotonic() - self._resumed_at > SECONDS_BETWEEN_RESUMES:
            self.resume()
