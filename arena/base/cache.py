"""Keeps what is slow to work out from the database, such as a large tournament's standings or a fit of ratings.

A value is stored under a key, with the version of the data that it was made from.

| What is stored under the key | What `get` does                                                   |
| ---------------------------- | ----------------------------------------------------------------- |
| the version asked for        | returns it                                                        |
| an older version             | returns it, and has a thread make the next, so that no page waits |
| nothing, or something stale  | makes the value now                                               |

So whatever must show at once belongs in the key, and whatever may lag belongs in the version.
"""

import threading
import time
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from typing import Generic, TypeVar

from arena.base.database import in_background

V = TypeVar("V")

KEYS_KEPT = 8
SHARE_OF_TIME = 0.1
"""The most time that goes to renewing one value: after taking 1 s, it is left alone for 10 s."""
SECONDS_UNTIL_STALE = 60


@dataclass
class _Entry(Generic[V]):
    value: V
    version: object
    made_at: float
    next_renewal: float
    renewing: bool = False


class Cache(Generic[V]):
    def __init__(
        self, worth_keeping: Callable[[V], bool] = bool, on_renewed: Callable[[], object] = lambda: None
    ) -> None:
        self._worth_keeping, self._on_renewed = worth_keeping, on_renewed
        self._entries: dict[Hashable, _Entry[V]] = {}
        self._making = threading.RLock()

    def get(self, key: Hashable, version: object, make: Callable[[], V], *, exact: bool = False) -> V:
        """With `exact`, an older version will not do."""
        entry, now = self._entries.get(key), time.monotonic()
        if entry and entry.version == version:
            return entry.value
        if entry is None or exact or now > entry.next_renewal + SECONDS_UNTIL_STALE:
            return self.renew(key, version, make)
        if not entry.renewing:
            entry.renewing = True
            in_background(
                lambda: (self.renew(key, version, make), self._on_renewed()), entry.next_renewal - now
            )
        return entry.value

    def peek(self, key: Hashable, seconds: float = float("inf")) -> V | None:
        """The stored value of any version, if it was made within so many seconds."""
        entry = self._entries.get(key)
        return entry.value if entry and time.monotonic() - entry.made_at < seconds else None

    def renew(self, key: Hashable, version: object, make: Callable[[], V]) -> V:
        # One at a time, so that a room which asks all at once waits for one result, and does not make forty.
        with self._making:
            if (entry := self._entries.get(key)) and entry.version == version:
                return entry.value
            began, value, now = time.monotonic(), make(), time.monotonic()
            others = [item for item in self._entries.items() if item[0] != key]
            new = _Entry(value, version, now, now + (now - began) / SHARE_OF_TIME)
            self._entries = dict([*others, (key, new)][-KEYS_KEPT:] if self._worth_keeping(value) else others)
            return value
