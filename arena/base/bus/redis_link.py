"""Joins this machine's router to the others', through a Channels layer on Redis.

Redis drops what is sent while it or a listener is away. Batches are numbered, so each listener knows when it has
missed some, and then tells its own processes to catch up.
"""

import asyncio
import contextlib
import logging
import secrets

from channels_redis.pubsub import RedisPubSubChannelLayer
from redis import RedisError

from arena.base import bus
from arena.base.bus.messages import BusDown, BusReconnected, Wake
from arena.base.bus.router import BusRouter
from games.errors import Refusal

GROUP = "routers"
SECONDS_BETWEEN_BEATS = 1
SECONDS_TO_SEND = 2

logger = logging.getLogger(__name__)


class RedisLink:
    def __init__(self, router: BusRouter, redis_url: str, arena_name: str) -> None:
        # Its receiver logs a traceback each second while Redis is away; `_send` says it once.
        logging.getLogger("channels_redis").setLevel(logging.CRITICAL)
        # Publishing ignores the database number, so arenas that share a Redis differ by prefix.
        self._layer = RedisPubSubChannelLayer(
            [{"address": redis_url, "socket_timeout": None}], prefix=arena_name
        )
        self._router = router
        self._name = secrets.token_hex(8)
        self._outgoing: list[bytes] = []
        self._waiting = asyncio.Event()
        self._tasks: list[asyncio.Task[None]] = []

    async def connect(self) -> None:
        try:
            async with asyncio.timeout(5):
                channel = await self._layer.new_channel()
                await self._layer.group_add(GROUP, channel)
        except (RedisError, OSError, ValueError) as error:
            raise Refusal(
                f"Cannot use the Redis in REDIS_URL: {str(error) or 'it does not answer'}"
            ) from None
        self._router.redis_link = self._queue
        self._tasks = [asyncio.create_task(self._send()), asyncio.create_task(self._receive(channel))]

    def _queue(self, line: bytes) -> None:
        self._outgoing.append(line)
        self._waiting.set()

    async def _send(self) -> None:
        number, was_up = 0, True
        while True:
            with contextlib.suppress(TimeoutError):
                await asyncio.wait_for(self._waiting.wait(), SECONDS_BETWEEN_BEATS)
            self._waiting.clear()
            lines, self._outgoing, number = self._outgoing, [], number + 1
            try:
                async with asyncio.timeout(SECONDS_TO_SEND):
                    await self._layer.group_send(
                        GROUP, {"from": self._name, "number": number, "lines": lines}
                    )
                was_up = True
            except (RedisError, OSError) as error:
                if was_up:
                    logger.warning("Redis is out of reach, so live updates lag until it is back: %s", error)
                was_up = False
                for side in (bus.WEB, bus.WORKERS):
                    self._router.deliver(bus.encode(side, BusDown()))

    async def _receive(self, channel: str) -> None:
        last_numbers: dict[str, int] = {}
        while True:
            batch = await self._layer.receive(channel)
            sender, number = batch["from"], batch["number"]
            if sender == self._name:
                continue
            for line in batch["lines"]:
                self._router.deliver(line)
            if number != last_numbers.get(sender, number - 1) + 1:
                self._router.deliver(bus.encode(bus.WEB, BusReconnected()))
                self._router.deliver(bus.encode(bus.WORKERS, Wake()))
            last_numbers[sender] = number
