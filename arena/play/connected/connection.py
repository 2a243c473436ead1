"""A connected player in a web process, the same for both transports: what waits to be sent, and what may be heard.

It touches neither the database nor a thread, except to register for a tournament.
"""

import asyncio
import math
import secrets
import statistics
import time
from collections import deque
from collections.abc import Callable, Iterable
from time import monotonic

from arena.base import limits
from arena.base.calls.line import LONGEST_ROUND_TRIP
from arena.play.connected import messages
from arena.play.connected.bus_messages import Said
from arena.play.connected.identities import Identity
from arena.play.connected.messages import FLOOD, Dismissal
from arena.play.connected.player import ConnectedPlayer
from games.contract import Message
from games.faults import FaultKind

ROUND_TRIPS_KEPT = 5
SECONDS_BETWEEN_PINGS = 2


def new_connection_id() -> str:
    """Later ones sort higher, which is how processes agree on the one that stays."""
    return f"{time.time_ns():016x}{secrets.token_hex(2)}"


class Connection:
    def __init__(
        self,
        identity: Identity,
        player: ConnectedPlayer,
        connection_id: str,
        capacity: int | None,
        take_request: Callable[["Connection", Message], object],
    ) -> None:
        """Without a `capacity` the player holds one match, and takes one message in each websocket frame."""
        self.identity, self.id, self.capacity = identity, connection_id, capacity
        self.stage = 0
        """How far a polling session had come when it moved here. Of two with one `id`, the further stays."""
        self.player = player
        self.is_local = self.polls = False
        self.news = asyncio.Event()
        """Set while there is something to `take`, or a ping to send."""
        self.wants_ping = False
        self.dismissal: Dismissal | None = None
        self.round_trip: float | None = None
        """Of the network alone, in seconds."""
        self.showed_life = True
        """Whether it was heard from since `DatabaseSync` last looked. An open socket alone proves nothing."""
        self.invited_to: set[int] = set()
        self.hurry: Callable[[], object] = lambda: None
        """A transport may `take` at once when this is called, and not wait for `news`."""
        self._corked = False
        self._take_request = take_request
        self._unsent: list[str] = []
        self._round_trips: deque[float] = deque(maxlen=ROUND_TRIPS_KEPT)
        self._pinged_at = -math.inf
        extra_matches = (capacity or 1) - 1
        self._most_unsent = limits.UNREAD_MESSAGES + limits.UNREAD_MESSAGES_PER_MATCH * extra_matches
        self._burst = limits.UNASKED_MESSAGES_IN_A_BURST + 2 * extra_matches
        self._allowance, self._allowance_at = float(self._burst), monotonic()

    # To the player.

    def send(self, text: str, is_request: bool = False) -> None:
        """Takes any number of messages, one a line."""
        if self.dismissal:
            return
        if is_request:
            # Each request earns one more message, so a bot that only answers never runs short.
            self._allowance += 1
            # A ping ahead of the only request is answered before any thinking, so it times the network alone.
            if len(self.player.queue.sent) == 1 and monotonic() - self._pinged_at > SECONDS_BETWEEN_PINGS:
                self._pinged_at, self.wants_ping = monotonic(), True
        if text:
            self._unsent.append(text)
        if not self._corked:
            self.news.set()
        if len(self._unsent) > self._most_unsent:
            self._unsent.clear()
            self.dismiss(Dismissal("not-reading", "The bot has stopped reading its messages.", retry=True))

    def pass_on(self, said: Said) -> None:
        """A result and the next turn go in one frame, and no task is woken if they can go at once."""
        self._corked = True
        try:
            self.player.on_said(said)
        finally:
            self._corked = False
        self.hurry()
        if self._unsent or self.player.half_resent:
            self.news.set()

    def ping(self) -> None:
        """Asks for a sign of life now: a websocket is sent a ping, and a waiting poll returns."""
        self.wants_ping = True
        self.news.set()

    def take(self) -> list[str]:
        unsent, self._unsent, self.wants_ping = self._unsent, [], False
        self.news.clear()
        self.player.ask_for_more()
        return unsent

    def dismiss(self, dismissal: Dismissal) -> None:
        if not self.dismissal:
            self._unsent.append(dismissal.text)
            self.dismissal = dismissal
            self.news.set()

    # From the player.

    def note_round_trip(self, seconds: float) -> bool:
        """Says whether it would like another measurement at once."""
        self._round_trips.append(seconds)
        self.round_trip = statistics.median_low(self._round_trips)
        self.player.round_trip = min(self.round_trip, LONGEST_ROUND_TRIP)
        return len(self._round_trips) < ROUND_TRIPS_KEPT and not self.player.queue.sent

    def hear(self, lines: Iterable[str | bytes]) -> None:
        """Takes the messages that arrived together."""
        answers = []
        for line in lines:
            if not self.spend():
                break
            try:
                message = messages.read(line)
            except messages.TooLarge:
                self.refuse_too_large()
            except messages.Unreadable as error:
                self.send(messages.refusal(None, "unreadable", str(error)))
            else:
                if message["type"] in messages.ANSWERS:
                    answers.append(message)
                else:
                    self._serve(message)
        if answers and not self.dismissal:
            self.player.hear(answers)

    def spend(self) -> bool:
        """Counts one message against the flood limit, and says whether to go on with it."""
        now = monotonic()
        earned = (now - self._allowance_at) * limits.UNASKED_MESSAGES_A_SECOND
        self._allowance, self._allowance_at = min(self._allowance + earned, self._burst) - 1, now
        if self._allowance < 0:
            self.cut_off()
        return not self.dismissal

    def cut_off(self) -> None:
        if not self.dismissal:
            most = limits.UNASKED_MESSAGES_A_SECOND
            words = f"Cut off for sending more than {most} unasked-for messages a second."
            self.dismiss(Dismissal(FLOOD, words, retry=True))
            self.player.fail_oldest(FLOOD, words)

    def refuse_too_large(self) -> None:
        words = str(messages.TooLarge())
        self.send(messages.refusal(None, FaultKind.TOO_LARGE, words))
        self.player.fail_oldest(FaultKind.TOO_LARGE, words)

    def _serve(self, message: Message) -> None:
        if message["type"] == "ping":
            self.send(messages.write("pong", request=message["id"]))
        elif message["type"] == "hello":
            self.send(messages.refusal(message["id"], "unasked", "This connection has said hello already."))
        else:
            self._take_request(self, message)
