"""Times a connected player's open request, and charges it only for time in which a web process was listening.

While a request is open, the line probes the web processes twice a second and at the deadline. Their reply comes after
any answer that they hold, so a request times out only on a reply. A slow reply shows that nobody was listening.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass

from arena.base.calls.loop import Loop, Timer

SECONDS_BETWEEN_PROBES = 0.5
PROMPT_REPLY = 0.1
MOST_SECONDS_FORGIVEN = 60


@dataclass(slots=True)
class Wait:
    allowed: float
    began: float
    """Moves on by the time that is forgiven."""
    checked: float
    probed: float | None = None
    forgiven: float = 0
    queued: bool = False
    """At the last check it waited behind another request to the same bot, so its time stood still."""

    @property
    def next_check(self) -> float:
        return min(self.checked + SECONDS_BETWEEN_PROBES, self.began + self.allowed)


class Stopwatch:
    def __init__(
        self, loop: Loop, probe: Callable[[], object], on_time_up: Callable[[float], object]
    ) -> None:
        """`on_time_up` gets the seconds that were allowed, and must `stop` it."""
        self._loop = loop
        self._probe = probe
        self._on_time_up = on_time_up
        self._wait = Wait(math.inf, 0, 0)
        self._running = False
        self._timer: Timer | None = None

    @property
    def seconds_used(self) -> float:
        wait = self._wait
        return min(max((wait.checked if wait.queued else self._loop.now) - wait.began, 0), wait.allowed)

    @property
    def seconds_without_reply(self) -> float:
        return self._loop.now - self._wait.checked

    def start(self, seconds: float | None) -> None:
        now = self._loop.now
        self._wait, self._running = Wait(seconds or math.inf, now, now), True
        # One timer serves many quick requests: when it rings it looks at whichever is open.
        if self._timer is None:
            self._ring_at(self._wait.next_check)

    def stop(self) -> float:
        """Returns the seconds to charge."""
        wait, self._running = self._wait, False
        if self._timer and wait.probed:
            # It was set for this slow request, and might ring too late for the next.
            self._timer.cancel()
            self._timer = None
        return min(max(self._loop.now - wait.began, 0), wait.allowed)

    def wind_back(self, seconds_used: float, queued: bool) -> None:
        """The web process sees all of a bot's matches, so it knows how much of the wait was this request's own."""
        wait = self._wait
        wait.began, wait.queued = max(wait.began, (wait.probed or self._loop.now) - seconds_used), queued

    def on_reply(self) -> None:
        wait, now = self._wait, self._loop.now
        if not self._running or wait.probed is None:
            return
        if now - wait.probed > PROMPT_REPLY and wait.forgiven < MOST_SECONDS_FORGIVEN:
            forgiven = now - max(wait.checked, wait.began)
            wait.forgiven += forgiven
            wait.began += forgiven
        elif wait.probed >= wait.began + wait.allowed:
            self._on_time_up(wait.allowed)
            return
        wait.checked, wait.probed = now, None
        self._ring_at(wait.next_check)

    def _ring_at(self, moment: float) -> None:
        if self._timer:
            self._timer.cancel()
        self._timer = self._loop.call_later(moment - self._loop.now, self._ring)

    def _ring(self) -> None:
        wait, now, self._timer = self._wait, self._loop.now, None
        if not self._running:
            return
        if now < wait.next_check:
            self._ring_at(wait.next_check)
        elif self.seconds_without_reply > MOST_SECONDS_FORGIVEN + wait.allowed:
            self._on_time_up(wait.allowed)
        else:
            wait.probed = wait.probed or now
            self._ring_at(now + SECONDS_BETWEEN_PROBES)
            self._probe()
