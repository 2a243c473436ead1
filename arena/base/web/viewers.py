"""Feeds as websockets: each frame is a topic's whole state, so a viewer who missed some has lost nothing.

A topic is read and encoded once per process however many watch it, and a viewer holds only its latest state.
"""

import asyncio
import contextlib
import contextvars
import logging
import secrets
import time
from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

import orjson

from arena.base import bus
from arena.base.bus.feeds import Topic
from arena.base.bus.messages import BusReconnected, Changed, NewState, Watched
from arena.base.database import in_thread
from arena.base.web.gate import Receive, Scope, Send
from games.contract import Message
from games.errors import Refusal

logger = logging.getLogger(__name__)

# Topics are also read unprompted: a change notice may be lost, and commands cannot send one to the server.
SECONDS_BETWEEN_READS = 3
LONGEST_BETWEEN_READS = 30
SECONDS_BETWEEN_VIEWERS = 0.04
LONGEST_STAGGER = 2
CLOSE_AS_GONE = {"type": "websocket.close", "code": 4404}

Load = Callable[..., Message]
Order = Callable[[Message], Any]


def feed(
    name: Topic,
    load: Load | None = None,
    *,
    order: Order | None = None,
    pause: float = 0.1,
    by_the_clock: bool = False,
    staggered: bool = False,
) -> Any:
    """The application for a websocket route.

    `load` takes the route's arguments and reads what anyone may see; a `Refusal` from it closes the socket.
    Without one, frames only say that something changed. A state of lower `order` than the last is dropped.
    `pause` is the least time between two reads. A state that changes `by_the_clock` is read without prompting.
    Where a frame makes each viewer fetch a page, `staggered` tells them one after another, so that they do not all
    ask at once. A feed without `load` is always so.
    """
    begin = partial(Broadcast, load, order, pause, by_the_clock, staggered or not load)
    return partial(_serve_viewer, name, begin)


class Broadcast:
    def __init__(
        self,
        load: Load | None,
        order: Order | None,
        pause: float,
        by_the_clock: bool,
        staggered: bool,
        arguments: Message,
    ) -> None:
        self.viewers: set[asyncio.Event] = set()
        self.frame: Message | None = None
        self._order, self._pause, self._by_the_clock, self._staggered = order, pause, by_the_clock, staggered
        self._load = partial(load, **arguments) if load else None
        self._rank: Any = None
        self.stale = asyncio.Event()
        # In a context of its own, as it outlives the viewer who came first.
        self.task = asyncio.create_task(self._keep_current(), context=contextvars.Context())

    def show(self, state: Message) -> None:
        if self._order:
            rank = self._order(state)
            if self._rank is not None and rank < self._rank:
                return
            self._rank = rank
        text = orjson.dumps(state, option=orjson.OPT_NON_STR_KEYS).decode()
        self._offer({"type": "websocket.send", "text": text})

    def _offer(self, frame: Message) -> None:
        if frame == self.frame:
            return
        self.frame = frame
        for place, has_news in enumerate(self.viewers):
            if place and self._staggered:
                gap = min(SECONDS_BETWEEN_VIEWERS, LONGEST_STAGGER / len(self.viewers))
                self.task.get_loop().call_later(place * gap, has_news.set)
            else:
                has_news.set()

    async def _keep_current(self) -> None:
        while True:
            self.stale.clear()
            began = time.monotonic()
            await self._read()
            # The longer a read takes, the rarer it is unprompted, or idle viewers could keep the threads busy.
            took = time.monotonic() - began
            rest = min(
                10 * took if self._by_the_clock else max(SECONDS_BETWEEN_READS, 100 * took),
                LONGEST_BETWEEN_READS,
            )
            await asyncio.sleep(self._pause)
            with contextlib.suppress(TimeoutError):
                await asyncio.wait_for(self.stale.wait(), rest if self._load else None)

    async def _read(self) -> None:
        try:
            self.show(await in_thread(self._load) if self._load else {"changed": secrets.token_hex(4)})
        except Refusal:
            self._rank = None
            self._offer(CLOSE_AS_GONE)
        except Exception:
            logger.exception("Reading a feed with %s failed", self._load)


_topics: dict[str, Broadcast] = {}


async def _serve_viewer(
    name: str, begin: Callable[[Message], Broadcast], scope: Scope, receive: Receive, send: Send
) -> None:
    async def send_news() -> None:
        sent = None
        while True:
            has_news.clear()
            if topic.frame and topic.frame is not sent:
                # The server holds this up while the viewer is not reading; newer states then replace older.
                await send(sent := topic.frame)
            await has_news.wait()

    await receive()
    await send({"type": "websocket.accept"})
    arguments = scope["url_route"]["kwargs"]
    name = ":".join([name, *map(str, arguments.values())])
    if name not in _topics:
        _topics[name] = begin(arguments)
        bus.to_workers(Watched([name], first=True))
    topic = _topics[name]
    topic.viewers.add(has_news := asyncio.Event())
    if topic.frame is CLOSE_AS_GONE:
        topic.frame = None
        topic.stale.set()
    sender = asyncio.create_task(send_news())
    try:
        # Viewers have nothing to say, so any message ends the connection, as a disconnection does.
        if (await receive())["type"] == "websocket.receive":
            await send({"type": "websocket.close"})
    finally:
        sender.cancel()
        topic.viewers.discard(has_news)
        if not topic.viewers:
            _topics.pop(name).task.cancel()


def name_watched_topics() -> None:
    bus.to_workers(Watched(list(_topics)))


def read_again(names: Iterable[str]) -> None:
    for name in _topics.keys() & names:
        _topics[name].stale.set()


bus.subscribe(BusReconnected, lambda _: read_again(_topics))
bus.subscribe(Changed, lambda it: read_again(it.topics))
bus.subscribe(NewState, lambda it: _topics[it.topic].show(it.state) if it.topic in _topics else None)
