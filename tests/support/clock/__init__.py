"""Lets a real arena sleep for longer than its leases without the test waiting that long."""

import os
import time
from contextlib import contextmanager
from pathlib import Path

import psutil


def moving_clock(folder):
    """The environment variables of an `Arena` that can be put `asleep`."""
    (folder / "clock").touch()
    return {"ARENA_TEST_CLOCK": str(folder / "clock"), "PYTHONPATH": str(Path(__file__).parent)}


@contextmanager
def asleep(arena, seconds, *, really=False):
    """Suspends the server and its workers. They find on waking that so many seconds have passed."""
    processes = [psutil.Process(arena.process.pid), *arena.workers()]
    for process in processes:
        process.suspend()
    try:
        yield
        if really:
            time.sleep(seconds)
        else:
            clock = arena.environment["ARENA_TEST_CLOCK"]
            os.truncate(clock, os.path.getsize(clock) + seconds)
    finally:
        for process in processes:
            process.resume()
