"""A bot is one queue. This decides when each request is sent, and what time it is charged. It is given the time.

- Only the oldest request's deadline runs. That of the next begins when the one before is answered or has run out.
- A request that has been sent keeps its place even if its match ends, since the bot will still think about it.
- A bot that thinks is sent one request at a time, oldest match first. Each quick answer lets one more be out.
- Scored and casual requests are never out together.
"""

import math
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from heapq import nsmallest
from operator import attrgetter

from games.referee import SECONDS_ADDED_PER_MOVE
from games.settings import DEADLINE

SECONDS_PER_BATCH = 0.02
"""A bot may hold its answers back for this long, so that they travel together."""
MOST_CASUAL_REQUESTS = 60
"""Scored play waits for these to be answered, which at the usual deadline takes at most one usual clock."""
SECONDS_UNTIL_GONE = 75
"""From a bot's first missed deadline. If it has answered nothing by then, all its deadlines run at once."""
SECONDS_AT_A_BREAKPOINT = 300
"""How long other casual requests wait behind one that has no deadline."""


class RequestState(Enum):
    ASIDE = auto()
    HELD = auto()
    SENT = auto()
    OVERDUE = auto()


@dataclass(slots=True)
class TimedRequest:
    id: str
    line: str
    match: int
    scored: bool
    text: str
    deadline: float | None
    allowance: float
    state: RequestState = RequestState.ASIDE
    sent_at: float = 0
    used: float = 0
    """The seconds that it had on earlier connections."""


class RequestQueue:
    def __init__(self) -> None:
        self.sent: dict[str, TimedRequest] = {}
        """By id, oldest first."""
        self.held: dict[str, TimedRequest] = {}
        self._overdue: dict[str, TimedRequest] = {}
        """They ran out, but the bot may still be working through them."""
        self._scored = False
        """Whether the sent and overdue requests are scored."""
        self._window = 1
        self._free_at = self._answered_at = -math.inf
        self._gone_at = math.inf

    def add(self, request: TimedRequest, now: float, *, scored_play: bool) -> bool:
        """Says whether to send it at once, as is usual for a quick bot. Or else it is held."""
        if request.scored == scored_play == self._scored and not self.held and self._room(now) > 0:
            request.state, request.sent_at, self.sent[request.id] = RequestState.SENT, now, request
            return True
        request.state, self.held[request.id] = RequestState.HELD, request
        return False

    def withdraw(self, request: TimedRequest) -> None:
        """Its match no longer needs it. If it has been sent, it keeps its place."""
        if request.deadline is None:
            self.sent.pop(request.id, None)
        self.held.pop(request.id, None)

    def release(self, now: float, *, scored_play: bool) -> list[TimedRequest]:
        """The held requests that are to be sent now."""
        sent, held = self.sent, self.held
        if scored_play != self._scored:
            for debugged in [it for it in sent.values() if it.deadline is None]:
                del sent[debugged.id]
            if sent or self._overdue:
                return []
            self._scored = scored_play
        if (room := self._room(now)) <= 0:
            return []
        due = [it for it in held.values() if it.scored == scored_play]
        if len(due) > room:
            due = nsmallest(room, due, attrgetter("match"))
        for request in due:
            request.state, request.sent_at, sent[request.id] = RequestState.SENT, now, held.pop(request.id)
        return due

    def _room(self, now: float) -> int:
        """How many more requests may be sent."""
        room = sys.maxsize if now >= self._gone_at else self._window - len(self.sent)
        return room if self._scored else min(room, MOST_CASUAL_REQUESTS - len(self.sent) - len(self._overdue))

    def answer(self, now: float, requests: Sequence[TimedRequest]) -> list[float]:
        """Takes off the sent requests whose answers came together, and returns the seconds of thinking in each."""
        oldest, first = next(iter(self.sent.values())), requests[0]
        # A bot that answers out of order works on both at once, so the oldest goes on paying.
        since = self._free_at if first is oldest else max(self._free_at, self._answered_at)
        thinking = max(now - max(since, first.sent_at + first.allowance), 0)
        # The bot would have sent the earlier answers by themselves if they had taken long.
        share = min(thinking, SECONDS_PER_BATCH) / len(requests)
        seconds = [it.used + share for it in requests]
        seconds[-1] += thinking - share * len(requests)
        for request in requests:
            del self.sent[request.id]
        if oldest.id not in self.sent:
            self._free_at = now
        self._answered_at, self._gone_at = now, math.inf
        self._overdue.clear()
        # `ready` shows nothing of how long a bot thinks.
        if moves := len([it for it in requests if not it.id.endswith(".0")]):
            self._window = self._window + moves if thinking <= SECONDS_ADDED_PER_MOVE * moves else 1
        return seconds

    def answer_late(self, now: float, request_id: str) -> None:
        """The bot was not free until now, so the requests of its other matches start afresh."""
        if late := self._overdue.get(request_id):
            while self._overdue.pop(next(iter(self._overdue))) is not late:
                pass
            self._gone_at = math.inf
            if not any(it.line == late.line for it in self.sent.values()) or len(self.sent) > 1:
                self._free_at = now

    def run_out(self, now: float, fault_stands: Callable[[float], bool]) -> list[TimedRequest]:
        """Takes off the requests whose time is up. `fault_stands` is asked about the moment at which it was."""
        if self._overdue and not self.sent and now - self._free_at > DEADLINE.default:
            self._overdue.clear()
        gone, expired = now >= self._gone_at, []
        for request in self.sent.values():
            began = request.sent_at if gone else max(request.sent_at, self._free_at)
            allowed = (request.deadline or SECONDS_AT_A_BREAKPOINT) + request.allowance + SECONDS_PER_BATCH
            if (due := began + allowed - request.used) < now and fault_stands(due):
                expired.append(request)
            if not gone:
                break
        for request in expired:
            del self.sent[request.id]
            self._free_at = now
            if request.deadline:
                request.state, self._overdue[request.id] = RequestState.OVERDUE, request
                self._gone_at = min(self._gone_at, now + SECONDS_UNTIL_GONE)
        return [it for it in expired if it.deadline]

    def excuse(self, until: float) -> None:
        """No time before that moment is charged."""
        if until > self._free_at:
            self._free_at, self._gone_at = until, math.inf
            for request in self.sent.values():
                request.sent_at, request.used = max(request.sent_at, until), 0

    def set_aside(self, now: float) -> TimedRequest | None:
        """For a new connection, which is sent each request anew. Returns the one whose time was running."""
        oldest = next(iter(self.sent.values()), None)
        if oldest:
            oldest.used += max(now - max(oldest.sent_at, self._free_at), 0)
        for request in (*self.sent.values(), *self.held.values()):
            request.state = RequestState.ASIDE
        self.sent, self.held, self._overdue, self._gone_at = {}, {}, {}, math.inf
        return oldest
