"""An arena that says what a test tells it to, on both transports, and notes what a kit puts on the wire."""

import itertools
import json
import socket
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from queue import Empty, Queue

from websockets.frames import Frame, Opcode
from websockets.utils import accept_key, apply_mask

from tests.support.blocking_link import Link

numbers = itertools.count(1_000_000)


class SwitchedLink(Link):
    """It can lead a running kit to another arena or transport."""

    def __init__(self, arena):
        self._open = set()
        super().__init__(arena)

    async def _carry(self, from_bot, to_bot):
        self._open.add(to_bot)
        with suppress(ConnectionError):
            await super()._carry(from_bot, to_bot)
        self._open.discard(to_bot)

    def hang_up(self):
        self._loop.call_soon_threadsafe(lambda: [each.transport.abort() for each in self._open])


class ScriptedArena(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.outgoing, self.replies, self.signs_of_life = Queue(), Queue(), Queue()
        self.agents, self.masks, self.websocket, self.hello = set(), set(), None, None
        self.code_hashes, self.greeted = Queue(), threading.Event()
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def server_bind(self):
        """The usual one would wait for DNS to name this machine."""
        self.socket.bind(self.server_address)
        self.server_port = self.socket.getsockname()[1]

    def __exit__(self, *error):
        self.shutdown()
        super().__exit__(*error)

    def handle_error(self, request, address):
        """Tests cut their kits' connections."""

    def send(self, *messages):
        """They arrive together."""
        assert self.greeted.wait(60)
        text = "\n".join(json.dumps(message) for message in messages).encode()
        if self.websocket:
            self.websocket.sendall(Frame(Opcode.TEXT, text).serialize(mask=False))
        else:
            self.outgoing.put(text + b"\n")

    def ping(self):
        if self.websocket:
            self.websocket.sendall(Frame(Opcode.PING, b"").serialize(mask=False))

    def answer(self):
        """The next move or failure."""
        while (reply := self.replies.get(timeout=60))["type"] not in ("move", "fail"):
            pass
        return reply

    def hear(self, data):
        for line in data.splitlines():
            self.replies.put(json.loads(line))


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        if self.path != "/ws/bot":
            return self.respond(405, b"")
        self.server.agents.add(self.headers["User-Agent"])
        self.send_response_only(101)
        self.send_header("Connection", "Upgrade")
        self.send_header("Upgrade", "websocket")
        self.send_header("Sec-WebSocket-Accept", accept_key(self.headers["Sec-WebSocket-Key"]))
        self.end_headers()
        self.server.websocket = self.connection
        while head := self.rfile.read(2):
            assert head[1] != 255, "A frame has at most 64 KiB."
            size = int.from_bytes(self.rfile.read(2)) if head[1] == 254 else head[1] - 128
            self.server.masks.add(mask := self.rfile.read(4))
            data = apply_mask(self.rfile.read(size), mask)
            if head[0] & 15 == Opcode.PONG:
                self.server.signs_of_life.put("pong")
            elif b'"hello"' in data or b'"ping"' in data:
                self.server.hello = self.server.hello or json.loads(data)
                self.connection.sendall(Frame(Opcode.TEXT, b'{"type":"welcome"}').serialize(mask=False))
                self.server.greeted.set()
            else:
                self.server.hear(data)
        self.connection.shutdown(socket.SHUT_RDWR)
        return None

    def do_POST(self):
        self.server.agents.add(self.headers["User-Agent"])
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        if self.path == "/api/bots/running-code":
            self.server.code_hashes.put(json.loads(body)["sha256"])
            self.respond(200, b"{}")
            return
        self.server.greeted.set()
        assert len(body) <= 65536
        self.server.hear(body)
        if not body:
            self.server.signs_of_life.put("poll")
        try:
            self.respond(200, self.server.outgoing.get(block="wait=0" not in self.path, timeout=20))
        except Empty:
            self.respond(200, b"")

    def respond(self, status, body):
        self.send_response_only(status)
        self.send_header("Content-Length", str(len(body)))
        self.send_header("Arena-Cursor", "1")
        self.end_headers()
        self.wfile.write(body)


class ScriptedMatch:
    """The messages of one Dynamite match."""

    def __init__(self, order=100):
        self.number, self.order, self.count = next(numbers), order, itertools.count()
        self.rounds = itertools.count(1)

    def message(self, type_, **keys):
        return {"type": type_, "id": f"{self.number:08x}.{next(self.count)}", "match": self.number, **keys}

    def start(self):
        return self.message("start", deadline=60, briefing={"dynamiteCount": self.order})

    def turn(self, deadline=60):
        return self.message("turn", deadline=deadline, question=None)

    def result(self, move):
        return self.message("result", round=next(self.rounds), move=move, report="ROCK")

    def end(self):
        return self.message("end")
