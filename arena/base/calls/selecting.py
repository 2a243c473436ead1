"""Waiting for sockets on Windows, which has only `select`, and that for 512 at a time."""

import select
import selectors
import time
from collections.abc import Collection

# These are also the values of POLLIN and POLLOUT, wherever there is poll().
READ, WRITE = 1, 4

AT_A_TIME = 500
SECONDS_PER_LOOK = 0.002

Ready = tuple[list[int], list[int]]


def select_many(readers: Collection[int], writers: Collection[int], timeout: float | None) -> Ready:
    """As `select.select`, for any number. A failed connection counts as writable. It may return early."""
    all_readers, all_writers = list(readers), list(writers)
    starts = range(0, max(len(readers), len(writers)), AT_A_TIME)
    if len(starts) > 1:
        # Only the last batch can be waited for, so not for long.
        timeout = SECONDS_PER_LOOK if timeout is None else min(timeout, SECONDS_PER_LOOK)
    elif not starts:
        time.sleep(timeout or 0)
    readable: list[int] = []
    writable: list[int] = []
    for start in starts:
        reading, writing = all_readers[start : start + AT_A_TIME], all_writers[start : start + AT_A_TIME]
        wait = timeout if start == starts[-1] and not readable and not writable else 0
        found = select.select(reading, writing, writing, wait)
        readable += found[0]
        writable += found[1] + found[2]
    return readable, writable


class SelectPoller:
    """Stands in for `select.poll`."""

    def __init__(self) -> None:
        self._wanted: dict[int, int] = {}

    def register(self, descriptor: int, events: int) -> None:
        self._wanted[descriptor] = events

    def unregister(self, descriptor: int) -> None:
        del self._wanted[descriptor]

    def poll(self, milliseconds: int) -> list[tuple[int, int]]:
        readers = [descriptor for descriptor, events in self._wanted.items() if events & READ]
        writers = [descriptor for descriptor, events in self._wanted.items() if events & WRITE]
        readable, writable = select_many(readers, writers, milliseconds / 1000)
        return [(each, READ) for each in readable] + [(each, WRITE) for each in writable]


class ManySelector(selectors.SelectSelector):
    """For asyncio."""

    def select(self, timeout: float | None = None) -> list[tuple[selectors.SelectorKey, int]]:
        keys, wanted = self.get_map(), (selectors.EVENT_READ, selectors.EVENT_WRITE)
        readers, writers = ([key.fd for key in keys.values() if key.events & event] for event in wanted)
        ready = select_many(readers, writers, None if timeout is None else max(timeout, 0))
        return [(keys[each], event) for found, event in zip(ready, wanted, strict=True) for each in found]


def let_new_loops_watch_many() -> None:
    """Daphne makes its own event loop when it is imported, and that takes the default selector."""
    if selectors.DefaultSelector is selectors.SelectSelector:  # type: ignore[comparison-overlap]
        selectors.DefaultSelector = ManySelector  # type: ignore[misc, assignment]
