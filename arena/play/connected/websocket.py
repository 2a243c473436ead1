"""`/ws/bot`. A plain ASGI application, as a Channels consumer goes through a thread for every message."""

import asyncio
from time import monotonic

from arena.base.web.gate import Receive, Scope, Send
from arena.play.connected import exchange, messages
from arena.play.connected.connection import Connection, new_connection_id
from arena.play.connected.messages import Dismissal

SECONDS_TO_SAY_HELLO = 10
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
    shortcut = scope["shortcut"]
    shortcut.hear, connection.send_at_once = connection.hear, shortcut.send
    shortcut.on_pong(connection.mark_alive)
    speaking = asyncio.create_task(_speak(connection, send))
    try:
        while (event := await receive())["type"] == "websocket.receive":
            connection.hear(event.get("text") or event.get("bytes") or b"")
    finally:
        speaking.cancel()
        if shortcut.oversized:
            connection.refuse_too_large()
        elif shortcut.flooded:
            connection.cut_off()
        exchange.leave(connection)


async def _greet(scope: Scope, receive: Receive) -> Connection:
    accepted = monotonic()
    try:
        event = await asyncio.wait_for(receive(), SECONDS_TO_SAY_HELLO)
        round_trip = monotonic() - accepted
        hello = messages.read(event.get("text") or event.get("bytes") or b"")
    except (TimeoutError, messages.Unreadable):
        raise Dismissal("no-hello", HELLO) from None
    if hello["type"] != "hello":
        raise Dismissal("no-hello", HELLO)
    messages.check_version(hello.get("version"))
    identity = await exchange.admit(hello.get("token"), scope["client"][0])
    connection = exchange.join(identity, new_connection_id(), messages.read_place(hello.get("after")))
    connection.note_latency(round_trip)
    exchange.welcome(connection)
    connection.resume()
    return connection


async def _speak(connection: Connection, send: Send) -> None:
    while True:
        await connection.news.wait()
        last = connection.dismissal is not None
        for text in connection.take():
            await send({"type": "websocket.send", "text": text})
        if last:
            exchange.leave(connection)
            await send({"type": "websocket.close"})
            return
