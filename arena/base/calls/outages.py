"""Whether the room's network is up or out. It does no I/O, and is given the time.

While a player keeps the arena waiting, the arena calls the roll: it asks the bots and pages on other machines for a
sign of life. If anybody gives one the room is up, and a player's silence is its own fault. If two or more were asked
and nobody does, the room is out, and no clock runs. When it is back, the clocks start again after a grace that is the
same for all. A player that shows that its connection works both ways, as by making a new one, needs no more of it.
"""

import math
from collections.abc import Iterable
from enum import Enum, auto

SECONDS_BETWEEN_CALLS = 0.25
SECONDS_TO_COUNT_WITNESSES = 0.1
"""For the arena's other processes to say whom they have asked."""
SECONDS_OF_SILENCE = 1
LONGEST_GRACE = 45
"""The grace is as long as the outage was, since TCP waits up to that long again before it resends."""
LONGEST_UNATTENDED_WAIT = 120
"""For casual matches and commands. A tournament on the site waits for the organiser."""


class RoomState(Enum):
    UP = auto()
    IN_DOUBT = auto()
    OUT = auto()


class Outages:
    def __init__(self) -> None:
        self.ended_at = -math.inf
        self.seconds = 0.0
        """The length of the last outage, which ended at `ended_at`."""
        self._grace_until = self._heard_at = self._called_at = self._urgent_at = -math.inf
        self._witnesses: set[str] = set()
        self._silent_since: float | None = None
        self._overruled = False

    def state(self, now: float) -> RoomState:
        if self._silent_since is None:
            return RoomState.UP
        return RoomState.OUT if now - self._silent_since >= SECONDS_OF_SILENCE else RoomState.IN_DOUBT

    def start_call(self, now: float, *, urgent: bool) -> bool:
        """Says whether to call the roll now. A call is `urgent` if a fault waits for its result."""
        last = self._urgent_at if urgent else max(self._called_at, self._heard_at)
        if now - last < SECONDS_BETWEEN_CALLS:
            return False
        self._called_at, self._urgent_at = now, now if urgent else self._urgent_at
        return True

    def add_witnesses(self, now: float, asked: Iterable[str]) -> None:
        """One silent witness proves nothing, since it may be the very player that is awaited."""
        self._witnesses.update(asked)
        if len(self._witnesses) > 1 and self._silent_since is None and not self._overruled:
            self._silent_since = now

    def hear(self, now: float) -> None:
        """Something came from another machine."""
        self._heard_at, self._overruled = now, False
        if self._silent_since is not None and self.state(now) is RoomState.OUT:
            # It may have begun some time before the roll was called.
            self.resume(now, now - self._silent_since + 2 * SECONDS_BETWEEN_CALLS)
        self._silent_since = None
        self._witnesses.clear()

    def resume(self, now: float, seconds: float = LONGEST_GRACE) -> None:
        """An outage has ended. The arena's own start or sleep counts as one."""
        self.ended_at, self.seconds = now, seconds
        self._grace_until = max(self._grace_until, now + min(seconds, LONGEST_GRACE))

    def overrule(self, now: float) -> None:
        """The organiser carries on. Until somebody is heard from, silence is no outage."""
        self._silent_since, self._overruled = None, True
        self.ended_at, self.seconds, self._grace_until = now, 0, now

    def excused_until(self, reached_at: float, now: float, *, patient: bool) -> float:
        """The moment before which a player is charged no time, if it was last reached at `reached_at`."""
        if self._silent_since is not None and self.state(now) is RoomState.OUT:
            return now if patient else min(now, self._silent_since + LONGEST_UNATTENDED_WAIT)
        return min(now, self._grace_until) if reached_at < self.ended_at else -math.inf

    def was_up(self, moment: float, now: float, *, patient: bool) -> bool:
        """Whether a fault at that moment stands. Until it does, call the roll urgently and ask again."""
        if self._heard_at >= moment:
            return True
        if self._silent_since is not None:
            return not patient and now - self._silent_since > LONGEST_UNATTENDED_WAIT
        return moment <= self._urgent_at <= now - SECONDS_TO_COUNT_WITNESSES
