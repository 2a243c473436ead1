"""Daphne, with what it lacks for a hostile network. It stores a body of any size, accepts any number of connections,
buffers without end for a websocket that is not read, and does not say why it hung up.
Nor can an application ping, or skip a queue and a task for each message: here it finds its `GuardedSocket` among the
scope's extensions.
"""

import asyncio
import errno
import random
import socket
from collections.abc import Callable
from functools import lru_cache
from time import monotonic
from typing import Any

from daphne.server import Server, twisted_loop  # isort: skip  (it installs Twisted's reactor)
from daphne.http_protocol import WebRequest
from daphne.ws_protocol import WebSocketProtocol
from twisted.internet import reactor, task, tcp
from twisted.internet.error import CannotListenError
from websockets.frames import CloseCode, Frame, Opcode
from websockets.protocol import OPEN
from websockets.server import ServerProtocol

from arena.base import limits
from arena.base.bus.feeds import SECONDS_BETWEEN_WATCHED_NOTICES
from arena.base.calls.loop import allow_many_sockets
from arena.base.web.connections import CountingTransport, drop_hoarders, has_room_for
from arena.base.web.room_watch import roll_caller
from arena.base.web.viewers import name_watched_topics
from games.errors import Refusal

LOOP: asyncio.AbstractEventLoop = twisted_loop
BACKLOG = 1024
PINGS_AT_FIRST = 16
FRAME_HEADER_BYTES = 8
SECONDS_TO_SEND_A_REQUEST = 60
TOO_LARGE = b"HTTP/1.1 413 Content Too Large\r\nConnection: close\r\nContent-Type: application/json\r\n\r\n"


class CappedRequest(WebRequest):  # type: ignore[misc]
    """Twisted stores a whole body before anything looks at it, on disk if it is large."""

    _received = 0

    def gotLength(self, length: int | None) -> None:
        super().gotLength(0)
        self._count(length or 0, declared=True)

    def handleContentChunk(self, data: bytes) -> None:
        if self._count(len(data)):
            super().handleContentChunk(data)

    def process(self) -> Any:
        return super().process() if self._received <= limits.REQUEST_BYTES else None

    def _count(self, size: int, *, declared: bool = False) -> bool:
        if self._received > limits.REQUEST_BYTES:
            return False
        if self._received + size <= limits.REQUEST_BYTES:
            self._received += 0 if declared else size
            self.channel.transport.request_bytes = self._received
            return True
        self._received += size
        detail = f'{{"detail": "A request has at most {limits.REQUEST_BYTES} bytes."}}'
        self.channel.transport.write(TOO_LARGE + detail.encode())
        self.channel.transport.loseConnection()
        return False


class GuardedSocket(WebSocketProtocol):  # type: ignore[misc]
    """Also an `IPushProducer`: Twisted pauses it while more than 64 KB wait to be sent."""

    on_message: Callable[[bytes], object] | None = None
    """If it is set, it takes the messages in place of the application's queue."""
    on_pong: Callable[[], object] | None = None
    _stray_bytes, _stray_since = 0, 0.0
    _dropped_for: int | None = None

    @property
    def is_a_witness(self) -> bool:
        return bool(self.state == self.STATE_OPEN and self.transport.is_remote)

    def connectionMade(self) -> None:
        super().connectionMade()
        self._parser = ServerProtocol(state=OPEN, max_size=limits.SOCKET_MESSAGE_BYTES)
        self.writable = asyncio.Event()
        self.resumeProducing = self.stopProducing = self.writable.set
        self.pauseProducing = self.writable.clear
        self.writable.set()
        # The HTTP request that asked for the upgrade is still registered.
        self.transport.unregisterProducer()
        self.transport.registerProducer(self, True)

    def dataReceived(self, data: bytes) -> None:
        """Counts bytes that make no message: Autobahn would answer pings and keep empty fragments without end."""
        if monotonic() - self._stray_since > 60:
            self._stray_bytes, self._stray_since = 0, monotonic()
        if self._stray_bytes > limits.STRAY_SOCKET_BYTES_A_MINUTE:
            self._drop(CloseCode.POLICY_VIOLATION)
        elif self.state == self.STATE_CONNECTING:
            super().dataReceived(data)
        else:
            self._stray_bytes += len(data)
            self._parse(data)

    def _parse(self, data: bytes) -> None:
        """Autobahn's parser would take a third of a quick bot's round, so it gets only what is not a whole move."""
        self._parser.receive_data(data)
        # Autobahn answers pings and closes.
        self._parser.data_to_send()
        for frame in self._parser.events_received():
            assert isinstance(frame, Frame)
            if self.on_message and frame.fin and frame.opcode is Opcode.TEXT:
                self.onMessage(bytes(frame.data), False)
            else:
                super().dataReceived(frame.serialize(mask=True))
        if self._parser.parser_exc and self._parser.close_sent:
            self._drop(self._parser.close_sent.code)

    def _drop(self, code: int) -> None:
        self._dropped_for = code
        self.dropConnection(abort=True)

    def onMessage(self, payload: bytes, isBinary: bool) -> None:
        self._stray_bytes = max(0, self._stray_bytes - len(payload) - FRAME_HEADER_BYTES)
        if self.on_message:
            self.on_message(payload)
        else:
            super().onMessage(payload, isBinary)

    def onPong(self, payload: bytes) -> None:
        if self.on_pong:
            self.on_pong()

    def send_now(self, text: str) -> None:
        """For a text that no other socket is sent. The caller waits until it is `writable`."""
        if self.state == self.STATE_OPEN:
            self.transport.write(Frame(Opcode.TEXT, text.encode()).serialize(mask=False))

    def onClose(self, wasClean: bool, code: int | None, reason: str | None) -> None:
        super().onClose(wasClean, self._dropped_for or code, reason)

    def serverSend(self, content: Any, binary: bool = False) -> None:
        if self.state == self.STATE_OPEN:
            self.sendPreparedMessage(_prepared(self.factory, content, binary))


@lru_cache(maxsize=1)
def _prepared(factory: Any, content: Any, binary: bool) -> Any:
    """All the viewers of a feed are sent the same text in turn, so it is framed once."""
    return factory.prepareMessage(content if binary else content.encode(), binary)


class DualStackPort(tcp.Port):
    transport = CountingTransport  # type: ignore[assignment]

    def createInternetSocket(self) -> socket.socket:
        listener: socket.socket = super().createInternetSocket()  # type: ignore[no-untyped-call]
        if listener.family == socket.AF_INET6:
            listener.setsockopt(socket.IPPROTO_IPV6, socket.IPV6_V6ONLY, 0)
        return listener


class WebServer(Server):  # type: ignore[misc]
    def __init__(self, application: Any, host: str, port: int, on_listening: Callable[[int], None]) -> None:
        """An empty host is every interface, and port 0 is any free one."""
        super().__init__(
            application,
            endpoints=["opened in _listen"],
            websocket_timeout=-1,
            ready_callable=lambda: on_listening(self._listen(host, port)),
            server_name="arena",
        )
        self.endpoints: list[str] = []

    def create_application(self, protocol: Any, scope: dict[str, Any]) -> Any:
        return super().create_application(protocol, scope | {"extensions": {"arena.socket": protocol}})

    async def handle_reply(self, protocol: Any, message: dict[str, Any]) -> None:
        if message["type"] == "websocket.send":
            await protocol.writable.wait()
        await super().handle_reply(protocol, message)

    def kill_all_applications(self) -> None:
        # Daphne's version raises KeyError for a connection that has not sent its request yet.
        for details in self.connections.values():
            if application := details.get("application_instance"):
                application.cancel()

    def _ping_other_machines(self, hard: bool) -> list[str]:
        """Browsers and bots alike answer a websocket's ping. At first a few will do."""
        sockets = [it for it in self.connections if isinstance(it, GuardedSocket) and it.is_a_witness]
        for each in sockets if hard else random.sample(sockets, min(len(sockets), PINGS_AT_FIRST)):
            each.sendPing()
        return [str(each.client_addr) for each in sockets]

    def _listen(self, host: str, port: int) -> int:
        allow_many_sockets()
        roll_caller.askers.append(self._ping_other_machines)
        task.LoopingCall(drop_hoarders).start(1)
        task.LoopingCall(name_watched_topics).start(SECONDS_BETWEEN_WATCHED_NOTICES)
        build = self.http_factory.buildProtocol

        def build_capped(address: Any) -> Any:
            if not has_room_for(address.host):
                return None
            protocol = build(address)
            protocol.requestFactory = CappedRequest
            return protocol

        self.http_factory.buildProtocol, self.ws_factory.protocol = build_capped, GuardedSocket
        self.http_factory.timeOut = SECONDS_TO_SEND_A_REQUEST
        interface = host or ("::" if socket.has_dualstack_ipv6() else "0.0.0.0")
        listener = DualStackPort(port, self.http_factory, BACKLOG, interface, reactor)
        try:
            listener.startListening()
        except CannotListenError as error:
            raise _cannot_listen(host, port, error.socketError) from None
        return int(listener.socket.getsockname()[1])


def _cannot_listen(host: str, port: int, error: OSError) -> Refusal:
    if error.errno == errno.EADDRINUSE:
        return Refusal(f"Port {port} is in use. Stop what is using it, or run: arena serve --port {port + 1}")
    return Refusal(f"Cannot listen on {host or 'this machine'}, port {port}: {error.strerror}.")
