"""`/ws/bot`. A plain ASGI application, as a Channels consumer goes through a thread for every message."""

import asyncio
from time import monotonic
from typing import Any

from websockets.frames import CloseCode

from arena.base import bus, limits
from arena.base.web.gate import Receive, Scope, Send
from arena.play.connected import messages, players
from arena.play.connected.connection import Connection, new_connection_id
from arena.play.connected.messages import Dismissal
from games.contract import Message

MESSAGES_PER_FRAME = 250
MATCHES_WORTH_A_PAUSE = 4
SECONDS_PER_PAUSING_BOT = 0.00015
LONGEST_PAUSE = 0.05
HELLO = 'Begin with {"type":"hello","version":1,"token":TOKEN}.'


async def serve_websocket(scope: Scope, receive: Receive, send: Send) -> None:
    await receive()
    await send({"type": "websocket.accept"})
    try:
        connection = await _greet(scope, receive)
    except Dismissal as dismissal:
        await send({"type": "websocket.send", "text": dismissal.text})
        await send({"type": "websocket.close"})
        return
    writer = Writer(connection, scope["extensions"]["arena.socket"], send)
    sending = asyncio.create_task(writer.run())
    try:
        # Only what came before the socket was taken over arrives here.
        while (event := await receive())["type"] != "websocket.disconnect":
            writer.on_message(_data_of(event))
        if event["code"] == CloseCode.MESSAGE_TOO_BIG:
            connection.refuse_too_large()
        elif event["code"] == CloseCode.POLICY_VIOLATION:
            connection.cut_off()
    finally:
        sending.cancel()
        players.leave(connection)


async def _greet(scope: Scope, receive: Receive) -> Connection:
    accepted = monotonic()
    try:
        event = await asyncio.wait_for(receive(), limits.SECONDS_TO_SAY_HELLO)
        round_trip = monotonic() - accepted
        hello = messages.read(_data_of(event), longest=limits.SOCKET_MESSAGE_BYTES)
    except (TimeoutError, messages.Unreadable):
        raise Dismissal("no-hello", HELLO) from None
    if hello["type"] != "hello":
        raise Dismissal("no-hello", HELLO)
    messages.check_version(hello.get("version"))
    capacity = messages.read_capacity(hello.get("capacity"))
    identity = await players.admit(hello.get("token"), scope["client"][0])
    after = messages.read_last_ids(hello.get("after"))
    connection = players.join(identity, scope["client"][0], new_connection_id(), capacity, after)
    connection.note_round_trip(round_trip)
    players.welcome(connection)
    connection.player.ask_for_missed()
    connection.ping()
    return connection


def _data_of(event: Message) -> bytes:
    return (event.get("text") or "").encode() or event.get("bytes") or b""


class SharedPause:
    """A frame costs as much as several moves, and matches drift apart until each move has a frame to itself.

    So bots with many matches pause after each frame, and all go on at the same moment. Their answers then come back
    together, and each process wakes once for all of them. The more bots took the last pause, the longer the next.
    """

    def __init__(self) -> None:
        self._over: asyncio.Event | None = None
        self._bots = 0

    async def wait(self) -> None:
        if self._over is None:
            self._over = asyncio.Event()
            seconds, self._bots = min(self._bots * SECONDS_PER_PAUSING_BOT, LONGEST_PAUSE), 0
            asyncio.get_running_loop().call_later(seconds, self._end, self._over)
        self._bots += 1
        await self._over.wait()

    def _end(self, over: asyncio.Event) -> None:
        self._over = None
        over.set()


_pause = SharedPause()


class Writer:
    """Sends all that has gathered for the player, in one frame if the player takes several."""

    def __init__(self, connection: Connection, socket: Any, send: Send) -> None:
        """`socket` is the web server's `GuardedSocket`."""
        self._connection, self._socket, self._send = connection, socket, send
        self._pinged_at: float | None = None
        socket.on_message, socket.on_pong, connection.hurry = self.on_message, self._on_pong, self._hurry

    async def run(self) -> None:
        connection, last = self._connection, False
        while not last:
            await connection.news.wait()
            await self._socket.writable.wait()
            last = connection.dismissal is not None
            self._flush()
            if len(connection.player.channels) >= MATCHES_WORTH_A_PAUSE:
                await _pause.wait()
        players.leave(connection)
        await self._send({"type": "websocket.close"})

    def on_message(self, data: bytes) -> None:
        connection = self._connection
        connection.showed_life = True
        connection.hear((connection.capacity and messages.split(data)) or [data])
        if len(connection.player.channels) < MATCHES_WORTH_A_PAUSE:
            bus.flush()

    def _hurry(self) -> None:
        """A player with few matches has nothing to gain from waiting for the next turn of the loop."""
        few = len(self._connection.player.channels) < MATCHES_WORTH_A_PAUSE
        if few and self._socket.writable.is_set() and not self._connection.dismissal:
            self._flush()

    def _flush(self) -> None:
        connection, socket = self._connection, self._socket
        if connection.wants_ping:
            self._pinged_at = monotonic()
            socket.sendPing()
        texts = connection.take()
        if connection.capacity:
            for first in range(0, len(texts), MESSAGES_PER_FRAME):
                socket.send_now("\n".join(texts[first : first + MESSAGES_PER_FRAME]))
        else:
            for line in "\n".join(texts).split("\n") if texts else ():
                socket.send_now(line)

    def _on_pong(self) -> None:
        pinged_at, self._pinged_at, self._connection.showed_life = self._pinged_at, None, True
        if pinged_at and self._connection.note_round_trip(monotonic() - pinged_at):
            self._connection.ping()
