"""Keeps worker processes running, and hands a dead one's matches on at once."""

import asyncio
import logging
import multiprocessing
import secrets
import socket
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from multiprocessing.process import BaseProcess

from django.conf import settings
from django.db import Error as DatabaseError

from arena.base.bus.router import BusRouter
from arena.base.database import in_thread
from arena.core.matches.leases import WORKER, end_leases
from arena.core.matches.models import Lease
from arena.core.tournaments.staying_awake import stay_awake_for_tournaments
from arena.entry import worker_process

logger = logging.getLogger(__name__)

SECONDS_TO_STOP = 5
SHORTEST_LIFE_SECONDS = 1


def end_leases_of_earlier_workers() -> None:
    """Only for a server that is sure to be the only one, and has not started its own."""
    end_leases(Lease.objects.filter(holder__startswith=WORKER), lost="a worker")


@contextmanager
def worker_pool(loop: asyncio.AbstractEventLoop, workers: int) -> Iterator[None]:
    """Run the loop inside it."""
    router = BusRouter(loop)
    if settings.REDIS_URL:
        from arena.base.bus.redis_link import RedisLink

        redis_link = RedisLink(router, settings.REDIS_URL, f"arena {settings.DATABASES['default']['NAME']} ")
        loop.run_until_complete(redis_link.connect())
    threading.Thread(target=stay_awake_for_tournaments, name="awake", daemon=True).start()
    supervisor = Supervisor(loop, router, workers)
    try:
        yield
    finally:
        supervisor.stop()


class Supervisor:
    def __init__(self, loop: asyncio.AbstractEventLoop, router: BusRouter, workers: int) -> None:
        self._router = router
        self._children: dict[BaseProcess, socket.socket] = {}
        self._tasks = [loop.create_task(self._keep_one()) for _ in range(workers)]

    def stop(self) -> None:
        """Call it once the event loop has stopped. Workers put their matches back as they go."""
        for end in self._children.values():
            end.close()
        give_up = time.monotonic() + SECONDS_TO_STOP
        for child in self._children:
            child.join(max(give_up - time.monotonic(), 0))
            child.kill()

    async def _keep_one(self) -> None:
        while True:
            holder = f"{WORKER} {secrets.token_hex(4)} on {socket.gethostname()}"[:100]
            ours, theirs = socket.socketpair()
            # Windows makes the pair out of TCP, which would hold small messages back.
            if ours.family in (socket.AF_INET, socket.AF_INET6):
                for end in (ours, theirs):
                    end.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            child = multiprocessing.get_context("spawn").Process(
                target=worker_process.main, args=(theirs, holder)
            )
            child.start()
            theirs.close()
            self._children[child] = ours
            shortest_life = asyncio.create_task(asyncio.sleep(SHORTEST_LIFE_SECONDS))
            await self._router.attach(ours)
            child.kill()
            await asyncio.to_thread(child.join)
            del self._children[child]
            logger.warning("A worker stopped with code %s. Starting another.", child.exitcode)
            try:
                await in_thread(
                    lambda name: end_leases(Lease.objects.filter(holder=name), lost="a worker"), holder
                )
            except DatabaseError as error:
                logger.error("Its matches wait for its lease to expire: %s", error)
            await shortest_life
