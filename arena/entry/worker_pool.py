"""One machine's share of an arena: its workers, its router, and the link to other machines."""

import asyncio
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from django.conf import settings

from arena.base.bus.router import BusRouter
from arena.core.tournaments.staying_awake import stay_awake_for_tournaments
from arena.entry.supervisor import Supervisor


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
