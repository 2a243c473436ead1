"""Feeds as websockets: each frame is a topic's whole state, so a viewer who missed some has lost nothing.

A topic is read and encoded once per process however many watch it, and a viewer holds only its latest state.
"""

import asyncio
import contextlib
import contextvars
import logging
import secrets
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import orjson
from channels.generic.websocket import AsyncWebsocketConsumer

from arena.base import bus
from arena.base.bus.feeds import Topic
from arena.base.database import in_thread
from arena.base.web.shortcut import framed
from games.contract import Message
from games.errors import Refusal

logger = logging.getLogger(__name__)

# Messages may be lost, and a command's never reach the server.
SECONDS_BETWEEN_READS = 3
LONGEST_BETWEEN_READS = 30
GONE = 4404


@dataclass(frozen=True)
class Feed:
    name: str
    load: Callable[..., Message] | None
    order: Callable[[Message], Any] | None
    pause: float


def feed(
    name: Topic,
    load: Callable[..., Message] | None = None,
    *,
    order: Callable[[Message], Any] | None = None,
    pause: float = 0.1,
) -> Any:
    """The application for a websocket route.

    `load` takes the route's arguments and reads what anyone may see; a `Refusal` from it closes the socket.
    Without one, frames only say that something changed. A state of lower `order` than the last is dropped.
    `pause` is the least time between two reads.
    """
    return Viewer.as_asgi(feed=Feed(name, load, order, pause))


class Broadcast:
    def __init__(self, feed: Feed, arguments: dict[str, Any]) -> None:
        self.viewers: set[Viewer] = set()
        self.text: str | None = None
        self._feed = feed
        self._load = partial(feed.load, **arguments) if feed.load else None
        self._rank: Any = None
        self._stale = asyncio.Event()
        # In a context of its own, as it outlives the viewer who came first.
        self.task = asyncio.create_task(self._keep_current(), context=contextvars.Context())

    def mark_stale(self) -> None:
        self._stale.set()

    def show(self, state: Message) -> None:
        if self._feed.order:
            rank = self._feed.order(state)
            if self._rank is not None and rank < self._rank:
                return
            self._rank = rank
        text = orjson.dumps(state, option=orjson.OPT_NON_STR_KEYS).decode()
        if text != self.text:
            self.text = text
            frame = framed([text])
            for viewer in self.viewers:
                viewer.offer(frame)

    async def _keep_current(self) -> None:
        while True:
            self._stale.clear()
            began = time.monotonic()
            await self._read()
            # A costly read is repeated seldom without cause, or many idle viewers could keep the threads busy.
            rest = min(max(SECONDS_BETWEEN_READS, 100 * (time.monotonic() - began)), LONGEST_BETWEEN_READS)
            await asyncio.sleep(self._feed.pause)
            with contextlib.suppress(TimeoutError):
                await asyncio.wait_for(self._stale.wait(), rest if self._load else None)

    async def _read(self) -> None:
        try:
            self.show(await in_thread(self._load) if self._load else {"changed": secrets.token_hex(4)})
        except Refusal:
            self.text = self._rank = None
            for viewer in tuple(self.viewers):
                await viewer.close(GONE)
        except Exception:
            logger.exception("Reading the feed %s failed", self._feed.name)


_topics: dict[str, Broadcast] = {}


class Viewer(AsyncWebsocketConsumer):  # type: ignore[misc]
    channel_layer_alias = None

    def __init__(self, feed: Feed) -> None:
        super().__init__()
        self.feed = feed
        self._news = asyncio.Event()
        self._behind = True

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        self.scope, self.base_send = scope, send
        await receive()
        await self.accept()
        arguments = scope["url_route"]["kwargs"]
        name = ":".join([self.feed.name, *map(str, arguments.values())])
        topic = _topics.get(name) or _topics.setdefault(name, Broadcast(self.feed, arguments))
        topic.viewers.add(self)
        if topic.text is None:
            topic.mark_stale()
        sender = asyncio.create_task(self._send_news(topic))
        try:
            # Viewers have nothing to say, so any message ends the connection, as a disconnection does.
            if (await receive())["type"] == "websocket.receive":
                await self.close()
        finally:
            sender.cancel()
            topic.viewers.discard(self)
            if not topic.viewers:
                _topics.pop(name).task.cancel()

    def offer(self, frame: bytes) -> None:
        """Straight to the socket, which takes a fifth of the time, unless this viewer is behind."""
        if self._behind or not self.scope["shortcut"].write(frame):
            self._behind = True
            self._news.set()

    async def _send_news(self, topic: Broadcast) -> None:
        while True:
            self._news.clear()
            if topic.text is not None:
                # The server holds this up while the viewer is not reading; newer states then replace older.
                await self.send(topic.text)
            self._behind = self._news.is_set()
            await self._news.wait()


def _on_changed(names: list[str]) -> None:
    for name in names:
        if topic := _topics.get(name):
            topic.mark_stale()


def _on_state(message: tuple[str, Message]) -> None:
    name, state = message
    if topic := _topics.get(name):
        topic.show(state)


bus.subscribe("bus-reconnected", lambda _: _on_changed(list(_topics)))
bus.subscribe("changed", _on_changed)
bus.subscribe("state", _on_state)
