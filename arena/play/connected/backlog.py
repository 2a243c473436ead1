"""The requests that a player has yet to answer, oldest first, and how much time each has had to itself.

A bot answers in the order asked, so only the oldest request's deadline runs: the others are queued. Every second in
which the bot owes an answer is charged to exactly one request, so holding many matches neither costs time nor buys any.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from time import monotonic

from arena.play.connected.bus_messages import Stakes, StillWaiting

# A bot may hold its answers back for this long, so that they travel together.
SECONDS_PER_BATCH = 0.02
# A line asks after its open request twice a second, so after this long its worker has died.
SECONDS_UNTIL_STALE = 3
# From a bot's first missed deadline. If it has answered nothing by then, all its deadlines run at once.
SECONDS_OF_PATIENCE = 75
SECONDS_AT_A_BREAKPOINT = 300


@dataclass(slots=True)
class Request:
    number: int
    stakes: int
    asked_at: float
    seen_at: float
    used_before: float
    """Seconds that it used before this connection learned of it."""
    skipped: float = 0
    """Seconds that it had been open before a later request, which was answered first, was made."""


class Backlog:
    def __init__(self) -> None:
        self.requests: dict[str, Request] = {}
        """By line."""
        self._oldest_since = self._charged_until = 0.0
        self._silent_since: float | None = None

    def add(self, line: str, number: int, stakes: int, used_before: float = 0) -> Request:
        request = self.requests.get(line)
        if request is None or request.number != number:
            self.drop(line)
            now = monotonic()
            request = self.requests[line] = Request(number, stakes, now, now, used_before)
        return request

    def drop(self, line: str) -> None:
        """For a request that ended without an answer."""
        if line in self.requests and self._remove(line, now := monotonic()):
            self._charged_until, self._silent_since = now, self._silent_since or now

    def charge(self, lines: Sequence[str], round_trip: float) -> list[float]:
        """Takes off requests whose answers came together, and returns the seconds of thinking in each."""
        now, requests = monotonic(), [self.requests[line] for line in lines]
        began = max(self._charged_until, min(it.asked_at for it in requests) + round_trip)
        thinking, oldest = max(now - began, 0), next(iter(self.requests.values()))
        oldest.skipped += max(min(began, now) - max(self._charged_until, oldest.asked_at + round_trip), 0)
        # The bot would have sent the earlier answers by themselves if they had taken long.
        share = min(thinking, SECONDS_PER_BATCH) / len(lines)
        seconds = [it.used_before + it.skipped + share for it in requests]
        seconds[-1] += thinking - share * len(lines)
        for line in lines:
            self._remove(line, now)
        self._charged_until, self._silent_since = now, None
        return seconds

    def time_used(self, probe: StillWaiting) -> tuple[float | None, bool]:
        """The seconds of its deadline that a request has used, or `None` for all since it was made, and whether it
        is queued. A request that is new here joins the backlog, so that it has a place while it is being resent."""
        now = monotonic()
        request = self.add(probe.line, probe.number, probe.stakes, probe.seconds_used)
        request.seen_at = now
        if self._silent_since and now - self._silent_since > SECONDS_OF_PATIENCE:
            return None, False
        while now - self.requests[oldest := next(iter(self.requests))].seen_at > SECONDS_UNTIL_STALE:
            self._remove(oldest, now)
        for earlier in self.requests.values():
            if earlier is request:
                break
            # A debug turn has no deadline, so no tournament may wait for it, and nothing else for ever.
            if earlier.stakes != Stakes.DEBUG or (
                request.stakes != Stakes.TOURNAMENT and now - earlier.asked_at < SECONDS_AT_A_BREAKPOINT
            ):
                return request.used_before, True
        return request.used_before + now - max(request.asked_at, self._oldest_since), False

    def _remove(self, line: str, now: float) -> bool:
        """Says whether its deadline was running. If so, that of the next begins."""
        was_oldest = False
        for other, request in self.requests.items():
            if (was_oldest := other == line) or request.stakes != Stakes.DEBUG:
                break
        if was_oldest:
            self._oldest_since = now
        del self.requests[line]
        return was_oldest
