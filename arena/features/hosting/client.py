"""One bot's websocket to an arena. It reconnects, prints what is meant for people, and enters every tournament."""

import os
import ssl
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import cache

import certifi
import orjson
from websockets.exceptions import ConnectionClosedOK, WebSocketException
from websockets.sync.client import ClientConnection, connect

from arena.play.connected import messages
from arena.play.connected.addresses import socket_url
from games.contract import Message
from games.errors import Refusal
from games.faults import Failure

SECONDS_BETWEEN_ATTEMPTS = 0.5
# With no limit on its queue, the library answers the arena's pings however long a bot thinks.
LIMITS: Message = {"ping_interval": 5, "ping_timeout": 10, "max_size": None, "max_queue": None}


class Client:
    def __init__(self, arena_url: str, tokens: Iterable[str], say: Callable[[str], object]) -> None:
        """It tries the tokens in turn, until one is welcomed."""
        self.welcomes = 0
        self.is_closed = False
        self._url, self._tokens, self._say = socket_url(arena_url), iter(tokens), say
        self._socket: ClientConnection | None = None

    def listen(self, hello: Callable[[], Message]) -> Iterator[list[Message]]:
        """The messages of each frame, until it is closed. `hello` gives more keys for each hello.

        Raises `Refusal` if the arena says not to come back.
        """
        self._token, complaint = next(self._tokens), ""
        tls = _tls() if self._url.startswith("wss:") else None
        while not self.is_closed:
            greeting = messages.write("hello", version=messages.VERSION, token=self._token, **hello())
            try:
                with connect(self._url, ssl=tls, proxy=None, compression=None, **LIMITS) as socket:
                    socket.send(greeting)
                    self._socket, complaint = socket, ""
                    while not self.is_closed:
                        yield [self._heard(orjson.loads(it)) for it in socket.recv(decode=False).splitlines()]
            except (OSError, WebSocketException) as error:
                lost = getattr(error, "strerror", None) or str(error)
                if lost != complaint and not isinstance(error, ConnectionClosedOK):
                    self._say(f"No arena ({lost}). Trying again.")
                complaint = lost
            time.sleep(SECONDS_BETWEEN_ATTEMPTS)

    def send(self, message: Message) -> None:
        """An answer that is lost with its connection is asked for again on the next."""
        if self._socket:
            with suppress(OSError, WebSocketException):
                self._socket.send(orjson.dumps(message), text=True)

    def disconnect(self, *, for_good: bool) -> None:
        self.is_closed |= for_good
        if self._socket:
            threading.Thread(target=self._socket.close, daemon=True).start()

    def _heard(self, message: Message) -> Message:
        words = message.pop("message", "")
        if message["type"] == "goodbye" and not message["retry"]:
            is_a_bad_token = not self.welcomes and message["reason"] in ("token", "barred")
            self._token = next(self._tokens, "") if is_a_bad_token else ""
            if not self._token:
                raise Refusal(words)
        elif words:
            self._say(words)
        self.welcomes += message["type"] == "welcome"
        if message["type"] == "tournament":
            self.send({"type": "register", "tournament": message["tournament"]})
        return message


def fail_message(failure: Failure) -> Message:
    return {"type": "fail", "kind": failure.kind, "message": f"{failure.message} {failure.reply}".strip()}


@cache
def _tls() -> ssl.SSLContext:
    """Python from python.org has no certificates of its own on a Mac."""
    return ssl.create_default_context(cafile=os.environ.get("SSL_CERT_FILE") or certifi.where())
