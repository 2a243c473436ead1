"""Plays matches inside a command, with the same worker and claims as the server's."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from arena.base import bus
from arena.base.errors import Unavailable
from arena.core.matches.leases import LeaseLost
from arena.play.workers.worker import Worker

SECONDS_BETWEEN_LOOKS = 0.1


@contextmanager
def command_worker() -> Iterator[Worker]:
    """Create matches with `reserved_for=worker.lease`, then `play`. Any left unplayed at the end are void."""
    bus.connect(bus.deliver)
    worker = Worker(f"command {os.getpid()}", reserved=True)
    try:
        yield worker
    except LeaseLost:
        raise Unavailable(
            "This command was suspended for too long, and its matches are void. Run it again."
        ) from None
    finally:
        worker.close()
        bus.connect(None)


def play(worker: Worker, done: Callable[[], object]) -> None:
    """Plays until `done`, which is asked whenever the worker runs out of matches and ten times a second besides."""
    next_look, dropped = 0.0, worker.matches_dropped

    def finished() -> bool:
        nonlocal next_look, dropped
        ran_out = not worker.runners and dropped != worker.matches_dropped
        if not ran_out and worker.loop.now < next_look:
            return False
        dropped = worker.matches_dropped
        next_look = worker.loop.now + SECONDS_BETWEEN_LOOKS
        return bool(done())

    worker.wake()
    worker.run(finished)
