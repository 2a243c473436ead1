"""Rate limits for each student or address. Kept per process."""

import math
import threading
import time

from arena.base.actors import Actor
from arena.base.errors import TooMany

paid_until: dict[tuple["Rate", str], float] = {}
_lock = threading.Lock()


class Rate:
    """A whole minute's allowance may be used at once. It then comes back evenly over the next minute."""

    def __init__(self, per_minute: int, what: str) -> None:
        self.per_minute, self.what = per_minute, what
        self._cost = 60 / per_minute

    def spend(self, actor: Actor, amount: float = 1) -> None:
        """Raises `TooMany` if the allowance is used up. With an amount of 0 it only checks."""
        if (wait := self._owe(actor, amount, on_credit=False)) > 0:
            limit = f"at most {self.per_minute} {self.what} a minute"
            raise TooMany(f"Slow down: {limit}. Try again in {math.ceil(wait)} s.")

    def charge(self, actor: Actor, amount: float) -> None:
        """Like `spend`, but never refuses: for a cost that is known only after the work is done."""
        self._owe(actor, amount, on_credit=True)

    def used(self, actor: Actor) -> float:
        """How much of its allowance the actor has used, and not yet got back."""
        return max(paid_until.get((self, actor.counted_as), 0) - time.monotonic(), 0) / self._cost

    def _owe(self, actor: Actor, amount: float, *, on_credit: bool) -> float:
        """Returns the seconds until the actor can afford it."""
        if actor.is_organiser:
            return 0
        now, cost = time.monotonic(), amount * self._cost
        with _lock:
            owed = max(paid_until.pop((self, actor.counted_as), now) - now, 0)
            wait = owed + cost - 60
            # Put back at the end, so that the first entry is the one longest unused.
            paid_until[self, actor.counted_as] = now + owed + (cost if wait <= 0 or on_credit else 0)
            while paid_until[oldest := next(iter(paid_until))] < now:
                del paid_until[oldest]
        return wait
