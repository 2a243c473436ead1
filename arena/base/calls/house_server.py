"""Serves a house bot over its game's HTTP protocol, for `arena bot`."""

import errno
import json
import secrets
import socket
import sys
import threading
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler
from random import SystemRandom
from socketserver import ThreadingTCPServer
from typing import Any

from games.contract import Call, Game, HouseBot
from games.errors import Refusal

LONGEST_REQUEST = 64 * 1024


class HouseBotServer(ThreadingTCPServer):
    daemon_threads = True
    # On Windows this option would let two bots share a port.
    allow_reuse_address = sys.platform != "win32"

    def __init__(self, game: Game, strategy: type[HouseBot], host: str, port: int) -> None:
        self._protocol = game.protocol
        self._strategy = strategy
        self._ping = {
            "status": "success",
            "name": strategy.name,
            "games": {game.slug: ""},
            "id": secrets.token_hex(8),
        }
        rules = game.new_rules(game.read_settings({}), 2)
        self._usual_briefing = rules.briefing(0, [strategy.name, "opponent"])
        self._bot = strategy(self._usual_briefing, SystemRandom())
        self._turn = threading.Lock()
        self.address_family = socket.AF_INET6 if ":" in host else socket.AF_INET
        try:
            super().__init__((host, port), _Handler)
        except OSError as error:
            if error.errno == errno.EADDRINUSE:
                raise Refusal(f"Port {port} is in use. Pick another with --port.") from None
            raise Refusal(f"Cannot listen on {host!r}, port {port}: {error.strerror}.") from None

    def answer(self, call: Call) -> tuple[HTTPStatus, bytes]:
        if (call.method, call.path) == ("GET", "/ping"):
            return HTTPStatus.OK, json.dumps(self._ping).encode()
        if (about := self._protocol.about) and (call.method, call.path) == (about.method, about.path):
            return HTTPStatus.OK, self._protocol.write_about(self._strategy.name)
        try:
            with self._turn:
                return self._play(call)
        except (ValueError, KeyError, TypeError, ArithmeticError, RecursionError) as error:
            return _problem(HTTPStatus.BAD_REQUEST, f"The request cannot be read: {error!r:.200}")

    def handle_error(self, request: Any, client_address: Any) -> None:
        if not isinstance(sys.exception(), ConnectionError):
            super().handle_error(request, client_address)

    def _play(self, call: Call) -> tuple[HTTPStatus, bytes]:
        match self._protocol.read_call(call):
            case "start", briefing:
                self._bot = self._strategy(self._usual_briefing | briefing, SystemRandom())
            case "move", question:
                return HTTPStatus.OK, self._protocol.write_move(self._bot.move(question))
            case "report", report:
                self._bot.observe(report)
            case "end", _:
                pass
            case _:
                return _problem(HTTPStatus.NOT_FOUND, "This game has no such call.")
        return HTTPStatus.OK, b"{}"


class _Handler(BaseHTTPRequestHandler):
    server: HouseBotServer
    protocol_version = "HTTP/1.1"
    # Buffered, so that headers and body leave together and wait for no delayed ACK.
    wbufsize = -1

    def do_GET(self) -> None:
        length = self.headers.get("Content-Length", "0")
        if not (length.isdecimal() and len(length) < 9 and int(length) <= LONGEST_REQUEST):
            self.send_error(HTTPStatus.REQUEST_ENTITY_TOO_LARGE)
            return
        body = self.rfile.read(int(length))
        call = Call(self.command, self.path.partition("?")[0], body, self.headers.get_content_type())
        status, answer = self.server.answer(call)
        self.send_response_only(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(answer)))
        self.end_headers()
        self.wfile.write(answer)

    do_POST = do_GET


def _problem(status: HTTPStatus, message: str) -> tuple[HTTPStatus, bytes]:
    return status, json.dumps({"status": "error", "message": message}).encode()
