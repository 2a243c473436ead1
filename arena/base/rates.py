"""Rate limits by address, since a guest can drop a cookie but not pick an address. Kept per process."""

import math
import threading
import time

from arena.base.actors import Actor
from arena.base.errors import TooMany

paid_until: dict[tuple["Rate", str], float] = {}
_lock = threading.Lock()


class Rate:
    """Allows a minute's worth at once, and earns it back evenly."""

    def __init__(self, per_minute: int, what: str) -> None:
        self.per_minute, self.what = per_minute, what
        self._cost = 60 / per_minute

    def spend(self, actor: Actor, amount: float = 1) -> None:
        """An amount of 0 only refuses those whom `charge` has put beyond the limit."""
        if (wait := self._owe(actor, amount, on_credit=False)) > 0:
            limit = f"at most {self.per_minute} {self.what} a minute"
            raise TooMany(f"Slow down: {limit}. Try again in {math.ceil(wait)} s.")

    def charge(self, actor: Actor, amount: float) -> None:
        """For what is measured only once it is done."""
        self._owe(actor, amount, on_credit=True)

    def used(self, actor: Actor) -> float:
        """The amount that it has yet to earn back."""
        return max(paid_until.get((self, actor.ip), 0) - time.monotonic(), 0) / self._cost

    def _owe(self, actor: Actor, amount: float, *, on_credit: bool) -> float:
        """Returns the seconds until the actor can afford it."""
        if actor.is_organiser:
            return 0
        now, cost = time.monotonic(), amount * self._cost
        with _lock:
            owed = max(paid_until.pop((self, actor.ip), now) - now, 0)
            wait = owed + cost - 60
            # Put back at the end, so that the first entry is the one longest unused.
            paid_until[self, actor.ip] = now + owed + (cost if wait <= 0 or on_credit else 0)
            while paid_until[oldest := next(iter(paid_until))] < now:
                del paid_until[oldest]
        return wait
