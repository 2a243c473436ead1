"""Routes the bus's messages between this process, its workers, and other machines if there are any."""

import asyncio
import socket
import threading
from collections.abc import Callable
from typing import Any

from arena.base import bus

# A worker that is this far behind has stopped reading; its lease will pass its matches on.
MOST_UNREAD_BYTES = 16 * 1024 * 1024


class BusRouter:
    def __init__(self, loop: asyncio.AbstractEventLoop) -> None:
        """Make it on the thread that runs `loop`."""
        self._loop = loop
        self._thread = threading.get_ident()
        self._workers: set[_Link] = set()
        self.redis_link: Callable[[bytes], object] | None = None
        """Takes each line that starts on this machine to the others, which hand it to `deliver`."""
        bus.connect(self._send)

    async def attach(self, worker_end: socket.socket) -> None:
        """Carries a worker's messages until it is gone."""
        gone: asyncio.Future[None] = self._loop.create_future()
        transport, link = await self._loop.create_connection(
            lambda: _Link(self._route, gone), sock=worker_end
        )
        self._workers.add(link)
        try:
            await gone
        finally:
            self._workers.discard(link)
            transport.abort()

    def deliver(self, line: bytes, reply: bus.Sender = bus.to_workers) -> None:
        if line.startswith(bus.WEB):
            bus.deliver(line, reply)
            return
        for worker in self._workers:
            worker.write(line)

    def _route(self, line: bytes, reply: bus.Sender = bus.to_workers) -> None:
        self.deliver(line, reply)
        if self.redis_link:
            self.redis_link(line)

    def _send(self, line: bytes) -> None:
        if threading.get_ident() != self._thread:
            self._loop.call_soon_threadsafe(self._route, line)
        elif line.startswith(bus.WEB):
            # Not at once: a handler must not run inside the call that sent the message.
            self._loop.call_soon(self._route, line)
        else:
            self._route(line)


class _Link(asyncio.Protocol):
    def __init__(self, route: Callable[[bytes, bus.Sender], None], gone: asyncio.Future[None]) -> None:
        self._route = route
        self._gone = gone
        self._reader = bus.LineReader()
        self._unsent: list[bytes] = []

    def connection_made(self, transport: Any) -> None:
        self._transport: asyncio.WriteTransport = transport
        self._reply: bus.Sender = lambda message: self.write(bus.encode(bus.WORKERS, message))

    def write(self, line: bytes) -> None:
        """All the lines of one turn of the loop go in one write."""
        if not self._unsent:
            bus.unflushed.append(self._flush)
            self._gone.get_loop().call_soon(bus.flush)
        self._unsent.append(line)

    def _flush(self) -> None:
        lines, self._unsent = self._unsent, []
        if self._transport.get_write_buffer_size() < MOST_UNREAD_BYTES and not self._transport.is_closing():
            self._transport.write(b"".join(lines))

    def data_received(self, data: bytes) -> None:
        for line in self._reader.whole_lines(data).splitlines(keepends=True):
            self._route(line, self._reply)

    def connection_lost(self, exc: Exception | None) -> None:
        if not self._gone.done():
            self._gone.set_result(None)
