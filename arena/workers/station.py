"""One machine's share of an arena: its workers, its switchboard, and the link to other machines."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager

from django.conf import settings

from arena.live.switchboard import Switchboard
from arena.workers.supervisor import Supervisor


@contextmanager
def station(loop: asyncio.AbstractEventLoop, workers: int) -> Iterator[None]:
    """Run the loop inside it."""
    switchboard = Switchboard(loop)
    if settings.REDIS_URL:
        from arena.live.uplink import Uplink

        uplink = Uplink(switchboard, settings.REDIS_URL, f"arena {settings.DATABASES['default']['NAME']} ")
        loop.run_until_complete(uplink.connect())
    supervisor = Supervisor(loop, switchboard, workers)
    try:
        yield
    finally:
        supervisor.stop()
