"""The least that daphne can do for two websocket bots: swap their moves. No rules, deadlines, storage or workers.

Run it with the number of rounds. It prints its port, and then the seconds that each match took. Every line on its
standard input starts a match. Its messages are the arena's, so that the same bots play on both.
"""

import asyncio
import itertools
import sys
import threading
from time import perf_counter

import orjson
from daphne.server import Server, twisted_loop

ROUNDS = int(sys.argv[1])
senders, moves = [], {}
played, began = 0, 0.0
numbers = itertools.count()


def message(type_, **keys):
    return {"type": type_, "id": f"00000000.{next(numbers)}", "match": 1, **keys}


async def say(seat, *messages):
    await senders[seat]({"type": "websocket.send", "text": b"\n".join(map(orjson.dumps, messages)).decode()})


async def start():
    global played, began
    played, began = -1, perf_counter()
    for seat in (0, 1):
        await say(seat, message("start", briefing={}))


async def resolve(thrown):
    global played
    played += 1
    for seat in (0, 1):
        result = message("result", round=played, move=thrown[seat], report=thrown[1 - seat], scores=[0, 0])
        turn = message("turn", round=played + 1, deadline=5, question=None)
        await say(seat, *[result] * bool(played), *[turn] * (played < ROUNDS))
    if played == ROUNDS:
        print(perf_counter() - began, flush=True)


async def application(scope, receive, send):
    if scope["type"] == "http":
        await send({"type": "http.response.start", "status": 405})
        await send({"type": "http.response.body"})
        return
    await receive()
    await send({"type": "websocket.accept"})
    await receive()
    seat = len(senders)
    senders.append(send)
    await say(seat, {"type": "welcome", "message": "Connected as a bot."})
    while (event := await receive())["type"] == "websocket.receive":
        if (answer := orjson.loads(event["text"]))["type"] == "ping":
            await say(seat, {"type": "pong"})
        else:
            moves[seat] = answer.get("move")
        if len(moves) == 2:
            await resolve((moves.pop(0), moves.pop(1)))


def take_orders():
    print(server.listening_addresses[0][1], flush=True)
    for _ in sys.stdin:
        asyncio.run_coroutine_threadsafe(start(), twisted_loop)


server = Server(
    application,
    endpoints=["tcp:port=0:interface=127.0.0.1"],
    ready_callable=threading.Thread(target=take_orders, daemon=True).start,
)
server.run()
