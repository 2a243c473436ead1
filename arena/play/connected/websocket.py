"""`/ws/bot`. A plain ASGI application, as a Channels consumer goes through a thread for every message."""

import asyncio
from time import monotonic

from websockets.frames import CloseCode

from arena.base.web.gate import Receive, Scope, Send
from arena.play.connected import messages, players
from arena.play.connected.connection import Connection, new_connection_id
from arena.play.connected.messages import Dismissal

SECONDS_TO_SAY_HELLO = 10
HELLO = 'Begin with {"type":"hello","version":1,"token":TOKEN}.'


async def serve_websocket(scope: Scope, receive: Receive, send: Send) -> None:
    await receive()
    await send({"type": "websocket.accept", "pongs": True})
    try:
        connection = await _greet(scope, receive)
    except Dismissal as dismissal:
        await send({"type": "websocket.send", "text": dismissal.text})
        await send({"type": "websocket.close"})
        return
    sending = asyncio.create_task(_send_messages(connection, send))
    try:
        while (event := await receive())["type"] != "websocket.disconnect":
            connection.showed_life = True
            if event["type"] == "websocket.receive":
                connection.hear(event.get("text") or event.get("bytes") or b"")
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
        event = await asyncio.wait_for(receive(), SECONDS_TO_SAY_HELLO)
        round_trip = monotonic() - accepted
        hello = messages.read(event.get("text") or event.get("bytes") or b"")
    except (TimeoutError, messages.Unreadable):
        raise Dismissal("no-hello", HELLO) from None
    if hello["type"] != "hello":
        raise Dismissal("no-hello", HELLO)
    messages.check_version(hello.get("version"))
    identity = await players.admit(hello.get("token"), scope["client"][0])
    connection = players.join(identity, new_connection_id(), messages.read_place(hello.get("after")))
    connection.note_latency(round_trip)
    players.welcome(connection)
    connection.resume()
    return connection


async def _send_messages(connection: Connection, send: Send) -> None:
    while True:
        await connection.news.wait()
        last = connection.dismissal is not None
        for text in connection.take():
            await send({"type": "websocket.send", "text": text})
        if last:
            players.leave(connection)
            await send({"type": "websocket.close"})
            return
