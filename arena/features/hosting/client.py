"""One bot's websocket to an arena. It reconnects, prints what is meant for people, and enters every tournament."""

import os
import ssl
import threading
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache

import certifi
import orjson
from websockets.exceptions import WebSocketException
from websockets.sync.client import ClientConnection, connect

from arena.play.connected import messages
from arena.play.connected.addresses import socket_url
from games.contract import Message
from games.errors import Refusal

SECONDS_BETWEEN_ATTEMPTS = 0.5


class Dismissed(Refusal):
    """The arena has said not to come back."""

    def __init__(self, goodbye: Message, was_welcomed: bool) -> None:
        super().__init__(goodbye["message"])
        self.refuses_the_token = not was_welcomed and goodbye["reason"] in ("token", "barred")


class Client:
    def __init__(self, arena_url: str, token: str, say: Callable[[str], object]) -> None:
        self.welcomes = 0
        self._url, self._token, self._say = socket_url(arena_url), token, say
        self._socket: ClientConnection | None = None
        self._closed = threading.Event()

    @property
    def is_closed(self) -> bool:
        return self._closed.is_set()

    def listen(self, hello: Callable[[], Message]) -> Iterator[list[Message]]:
        """The messages of each frame, until `close`. `hello` gives more keys for each hello. Raises `Dismissed`."""
        complaint = ""
        while not self.is_closed:
            try:
                for batch in self._converse(hello):
                    complaint = ""
                    yield batch
                lost = "it hung up"
            except (OSError, WebSocketException) as error:
                lost = getattr(error, "strerror", None) or str(error)
            if lost != complaint and not self.is_closed:
                self._say(f"No arena ({lost}). Trying again.")
            complaint = lost
            self._closed.wait(SECONDS_BETWEEN_ATTEMPTS)

    def send(self, message: Message) -> None:
        """An answer that is lost with its connection is asked for again on the next."""
        if self._socket:
            with suppress(OSError, WebSocketException):
                self._socket.send(orjson.dumps(message), text=True)

    def close(self) -> None:
        self._closed.set()
        if self._socket:
            threading.Thread(target=self._socket.close, daemon=True).start()

    def _converse(self, hello: Callable[[], Message]) -> Iterator[list[Message]]:
        tls = _tls() if self._url.startswith("wss:") else None
        # With no limit on its queue, the library answers the arena's pings however long a bot thinks.
        limits: Message = {"ping_interval": 5, "ping_timeout": 10, "max_size": None, "max_queue": None}
        with connect(self._url, ssl=tls, proxy=None, compression=None, **limits) as socket:
            socket.send(messages.write("hello", version=messages.VERSION, token=self._token, **hello()))
            self._socket = socket
            while not self.is_closed:
                yield [self._heard(orjson.loads(line)) for line in socket.recv(decode=False).splitlines()]

    def _heard(self, message: Message) -> Message:
        if message["type"] == "goodbye" and not message["retry"]:
            raise Dismissed(message, self.welcomes > 0)
        if words := message.pop("message", ""):
            self._say(words)
        self.welcomes += message["type"] == "welcome"
        if message["type"] == "tournament":
            self.send({"type": "register", "tournament": message["tournament"]})
        return message


def certificates() -> str:
    """Python from python.org has none of its own on a Mac."""
    return os.environ.get("SSL_CERT_FILE") or certifi.where()


@cache
def _tls() -> ssl.SSLContext:
    return ssl.create_default_context(cafile=certificates())
