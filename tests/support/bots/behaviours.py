"""What a `SocketBot` can do with a request."""

import functools
import gzip
import itertools
import json
import socket
import struct

from games.contract import Call
from games.faults import FaultKind
from games.registry import get_game

OK = b"HTTP/1.1 200 OK\r\n"


def reply(body=b"", status=200, **headers):
    """A whole HTTP reply. A body that is not bytes is sent as JSON."""
    body = body if isinstance(body, bytes) else json.dumps(body).encode()
    lines = [f"{name.replace('_', '-')}: {value}\r\n" for name, value in headers.items()]
    return f"HTTP/1.1 {status} X\r\n{''.join(lines)}Content-Length: {len(body)}\r\n\r\n".encode() + body


def plays(game, moves, *, delay=0, prefix="", name="", **ping):
    """A correct bot. `moves` is one move, a list to go round, or a function of the question.

    It takes `delay` seconds over each call. With a `name` it answers `/ping`, where other keywords go too.
    """
    protocol = get_game(game).protocol
    script = itertools.cycle(moves if isinstance(moves, list) else [moves])

    def behave(request):
        if delay:
            request.pause(delay)
        if name and request.path in ("/ping", f"{prefix}/ping"):
            return reply({"status": "success", "name": name, "games": {game: prefix}, **ping})
        content_type = request.headers.get("content-type", "")
        call = Call(request.method, request.path[len(prefix) :], request.body, content_type)
        understood = protocol.read_call(call) if request.path.startswith(prefix) else None
        if understood is None:
            return reply(b"Not found", 404)
        phase, question = understood
        if phase != "move":
            return reply()
        return reply(protocol.write_move(moves(question) if callable(moves) else next(script)))

    return behave


def on_moves(misbehave):
    """Misbehaves only when asked for a move, so that its match gets past the start."""

    def behave(request):
        asked = request.path.endswith("/move") and (request.method == "GET" or b"soldiers" in request.body)
        return misbehave(request) if asked else reply()

    return behave


def never_answers(request):
    request.pause()


def drips(request):
    request.sock.sendall(OK + b"Content-Length: 60000\r\n\r\n")
    while True:
        request.sock.sendall(b" ")
        request.pause(0.02)


def endless(opening, filling):
    def behave(request):
        request.sock.sendall(opening)
        while True:
            request.sock.sendall(filling * (16_000 // len(filling) + 1))

    return behave


def hangs_up(after=b"", *, reset=False):
    def behave(request):
        if reset:
            request.sock.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
        request.keep_open = False
        return after

    return behave


@functools.cache
def _bomb():
    return gzip.compress(b'"ROCK"' + b" " * 30_000_000)


MISBEHAVIOURS = {
    "never answers": (never_answers, FaultKind.TIMEOUT),
    "drips bytes": (drips, FaultKind.TIMEOUT),
    "endless body": (endless(OK + b"\r\n", b"x"), FaultKind.TOO_LARGE),
    "endless chunks": (
        endless(OK + b"Transfer-Encoding: chunked\r\n\r\n", b"1\r\nx\r\n"),
        FaultKind.TOO_LARGE,
    ),
    "gigantic body": (endless(OK + b"Content-Length: 99999999999\r\n\r\n", b"x"), FaultKind.TOO_LARGE),
    "endless header": (endless(OK + b"X: ", b"x"), FaultKind.TOO_LARGE),
    "endless headers": (endless(OK, b"X: " + b"x" * 999 + b"\r\n"), FaultKind.TOO_LARGE),
    "endless continues": (endless(b"", b"HTTP/1.1 100 Continue\r\n\r\n"), FaultKind.TOO_LARGE),
    "compression bomb": (lambda request: reply(_bomb(), Content_Encoding="gzip"), FaultKind.NO_MOVE),
    "deep nesting": (lambda request: reply(b'{"soldiers":' + b"[" * 60_000), FaultKind.NO_MOVE),
    "huge number": (lambda request: reply(b"9" * 60_000), FaultKind.NO_MOVE),
    "invalid UTF-8": (lambda request: reply(b"\xff\xfe\x00RO\xc3"), FaultKind.NO_MOVE),
    "redirect": (lambda request: reply(b"", 307, Location="/elsewhere"), FaultKind.BAD_STATUS),
    "error page": (lambda request: reply(b"<html><h1>Oops</h1></html>", 500), FaultKind.BAD_STATUS),
    "not HTTP": (lambda request: b"SSH-2.0-Bot\r\n", FaultKind.BAD_HTTP),
    "broken chunks": (lambda request: OK + b"Transfer-Encoding: chunked\r\n\r\nzz\r\n", FaultKind.BAD_HTTP),
    "two replies": (lambda request: reply("ROCK") + reply("PAPER"), FaultKind.BAD_HTTP),
    "hangs up": (hangs_up(), FaultKind.CONNECTION_LOST),
    "reset mid-reply": (
        hangs_up(OK + b'Content-Length: 6\r\n\r\n"RO', reset=True),
        FaultKind.CONNECTION_LOST,
    ),
}
"""By name: a behaviour, and the fault that it earns when asked for a move in any game."""
