"""A web process's clock for timing players, and its view of whether the room is out."""

import time

from arena.base.calls.roll_call import RollCaller

SECONDS_BETWEEN_TICKS = 0.1
SECONDS_OF_A_SLEEP = 5


class ListeningClock:
    """It stands still while this process is stalled, so that no player is charged for that."""

    def __init__(self) -> None:
        self.is_ticking = False
        self._lost = self._stops_at = self._date = 0.0

    def __call__(self) -> float:
        now = time.monotonic()
        return (self._stops_at if now > self._stops_at and self.is_ticking else now) - self._lost

    def tick(self) -> None:
        """Call it every `SECONDS_BETWEEN_TICKS` while anybody is timed, and then clear `is_ticking`."""
        # By the date, since the steady clock stops in sleep on some systems.
        slept = self.is_ticking and time.time() - self._date > SECONDS_OF_A_SLEEP
        now, steady, self._date = self(), time.monotonic(), time.time()
        self._lost, self._stops_at, self.is_ticking = steady - now, steady + 1.5 * SECONDS_BETWEEN_TICKS, True
        if slept:
            roll_caller.outages.resume(now)


clock = ListeningClock()
roll_caller = RollCaller(clock)
