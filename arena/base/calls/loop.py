"""The event loop on which one thread waits for many bots: libcurl's transfers, other sockets and timers.

Callbacks run only inside `turn`, never from the method that registered them. All times are "listening time":
a clock that stops while this process is stalled, suspended or busy for long, so that no bot is charged for that.
"""

import heapq
import itertools
import math
import os
import select
import sys
from collections.abc import Callable, Iterable
from time import perf_counter
from typing import Protocol

import pycurl

from arena.base.calls.selecting import READ, WRITE, SelectPoller

# However long the work between two polls takes, it adds at most this to the listening time.
LONGEST_BUSY_SLICE = 0.02
# A stall shows only as a poll that overran, so polls are short while anything is being timed.
LONGEST_TIMED_POLL = 0.1
TOLERATED_OVERRUN = 0.05
# A quick bot on this machine answers sooner than a sleeping thread wakes, so the loop spins for this long first.
BRIEF_WAIT = 0.00008
WANTED_OPEN_FILES = 10_240  # the most that macOS grants

_EVENTS_WANTED = {pycurl.POLL_IN: READ, pycurl.POLL_OUT: WRITE, pycurl.POLL_INOUT: READ | WRITE}

OnTransferred = Callable[[int, str], None]
"""Takes libcurl's error code, 0 for success, and its description."""


class HasFileno(Protocol):
    def fileno(self) -> int: ...


class Timer:
    __slots__ = ("callback",)

    def __init__(self, callback: Callable[[], object]) -> None:
        self.callback: Callable[[], object] | None = callback

    def cancel(self) -> None:
        self.callback = None


def allow_many_sockets() -> None:
    """Raises this process's limit on open files, which is 256 on macOS."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        wanted = WANTED_OPEN_FILES if hard == resource.RLIM_INFINITY else min(hard, WANTED_OPEN_FILES)
        if 0 <= soft < wanted:
            resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))


class Loop:
    def __init__(self) -> None:
        allow_many_sockets()
        # Not epoll or kqueue: libcurl adds and drops a socket for each call, a system call apiece there.
        self._poller = getattr(select, "poll", SelectPoller)()
        self._watched: dict[int, Callable[[], object]] = {}
        self._curl_sockets: set[int] = set()
        self._transfers: dict[pycurl.Curl, OnTransferred] = {}
        self._finished: dict[pycurl.Curl, tuple[OnTransferred, int, str]] = {}
        self._running = 0
        self._curl_due = math.inf
        self._timers: list[tuple[float, int, Timer]] = []
        self._timer_numbers = itertools.count()
        self._timers_before_sweep = 1024
        self._listened = 0.0
        self._last_wait_was_brief = False
        self._polled_at = perf_counter()
        self._multi = pycurl.CurlMulti()
        self._multi.setopt(pycurl.M_SOCKETFUNCTION, self._on_curl_socket)

    @property
    def now(self) -> float:
        """Seconds of listening time since the loop was made."""
        busy = perf_counter() - self._polled_at
        return self._listened + (busy if busy < LONGEST_BUSY_SLICE else LONGEST_BUSY_SLICE)

    def call_later(self, seconds: float, callback: Callable[[], object]) -> Timer:
        if len(self._timers) >= self._timers_before_sweep:
            self._timers[:] = sorted(entry for entry in self._timers if entry[2].callback)
            self._timers_before_sweep = 1024 + 2 * len(self._timers)
        timer = Timer(callback)
        heapq.heappush(self._timers, (self.now + seconds, next(self._timer_numbers), timer))
        return timer

    def watch(self, sock: HasFileno, on_readable: Callable[[], object]) -> None:
        self._watched[sock.fileno()] = on_readable
        self._poller.register(sock.fileno(), READ)

    def unwatch(self, sock: HasFileno) -> None:
        if self._watched.pop(sock.fileno(), None):
            self._poller.unregister(sock.fileno())

    def begin_transfer(self, curl: pycurl.Curl, on_transferred: OnTransferred) -> None:
        self._transfers[curl] = on_transferred
        self._multi.add_handle(curl)
        # Sent at once, so that the bot thinks while we work.
        self._run_curl_timers()

    def drop_transfer(self, curl: pycurl.Curl) -> None:
        self._finished.pop(curl, None)
        if self._transfers.pop(curl, None):
            self._multi.remove_handle(curl)
            self._running = -1

    def turn(self, longest_wait: float) -> None:
        """Polls once, then runs what is due. Replies go before timers, so that none that has arrived is timed out."""
        for descriptor, events in self._poll(longest_wait):
            if descriptor in self._curl_sockets:
                action = pycurl.CSELECT_IN if events == READ else 0
                self._running = self._multi.socket_action(descriptor, action)[1]
            elif on_readable := self._watched.get(descriptor):
                on_readable()
        if self._curl_due <= self._polled_at:
            self._run_curl_timers()
        if self._running != len(self._transfers):
            self._finish_transfers()
        self._report_finished()
        if self._timers and self._timers[0][0] <= self._listened:
            self._run_timers()

    def run_until(self, done: Callable[[], object]) -> None:
        while not done():
            self.turn(LONGEST_TIMED_POLL)

    def close(self) -> None:
        for curl in list(self._transfers):
            self.drop_transfer(curl)
        self._multi.close()
        self._timers.clear()
        self._watched.clear()

    def _poll(self, wait: float) -> Iterable[tuple[int, int]]:
        timers, now, before = self._timers, self.now, perf_counter()
        # Asked once a turn, which costs less than being called back each time that it changes.
        curl_wait = self._multi.timeout()
        self._curl_due = before + curl_wait / 1000 if curl_wait >= 0 else math.inf
        while timers and not timers[0][2].callback:
            heapq.heappop(timers)
        if self._finished or self._running != len(self._transfers):
            wait = 0
        elif timers or self._transfers:
            next_timer = timers[0][0] - now if timers else wait
            wait = min(wait, next_timer, self._curl_due - before, LONGEST_TIMED_POLL)
        else:
            wait = min(wait, self._curl_due - before, 3600)
        milliseconds = math.ceil(wait * 1000) if wait > 0 else 0
        ready: list[tuple[int, int]] = []
        if sys.platform != "win32" and milliseconds and self._transfers and self._last_wait_was_brief:
            while not (ready := self._poller.poll(0)) and perf_counter() - before < BRIEF_WAIT:
                os.sched_yield()
        ready = ready or self._poller.poll(milliseconds)
        self._polled_at = perf_counter()
        waited = self._polled_at - before
        self._last_wait_was_brief = waited < 2 * BRIEF_WAIT
        if waited > milliseconds / 1000 + TOLERATED_OVERRUN:
            waited = 0 if ready else milliseconds / 1000
        self._listened = now + waited
        return ready

    def _finish_transfers(self) -> None:
        _, succeeded, failed = self._multi.info_read()
        for curl, code, description in [(curl, 0, "") for curl in succeeded] + failed:
            self._multi.remove_handle(curl)
            self._finished[curl] = self._transfers.pop(curl), code, description
        self._running = len(self._transfers)

    def _report_finished(self) -> None:
        # Taken off one at a time: a callback may drop another of them, or raise.
        while self._finished:
            on_transferred, code, description = self._finished.pop(next(iter(self._finished)))
            on_transferred(code, description)

    def _run_timers(self) -> None:
        timers = self._timers
        # A timer set during this turn waits for the next, so one that renews itself cannot starve the poll.
        newest = next(self._timer_numbers)
        while timers and timers[0][0] <= self._listened and timers[0][1] < newest:
            if callback := heapq.heappop(timers)[2].callback:
                callback()

    def _run_curl_timers(self) -> None:
        self._running = self._multi.socket_action(pycurl.SOCKET_TIMEOUT, 0)[1]

    def _on_curl_socket(self, wanted: int, descriptor: int, multi: object, data: object) -> None:
        if wanted in _EVENTS_WANTED:
            self._curl_sockets.add(descriptor)
            self._poller.register(descriptor, _EVENTS_WANTED[wanted])
        elif descriptor in self._curl_sockets:
            self._curl_sockets.remove(descriptor)
            self._poller.unregister(descriptor)
