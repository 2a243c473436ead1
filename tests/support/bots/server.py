"""An HTTP server in a thread, which leaves every byte of its replies to the test."""

import contextlib
import os
import socket
import threading
from dataclasses import dataclass, field

import pytest

from arena.base.addresses import bracketed


@dataclass
class Request:
    method: str
    target: str
    headers: dict
    """By lower-case name."""
    body: bytes
    connection: int
    """Counts the bot's connections, from 1."""
    sock: socket.socket = field(repr=False)
    stopping: threading.Event = field(repr=False)
    keep_open: bool = True

    @property
    def path(self):
        return self.target.partition("?")[0]

    def pause(self, seconds=None):
        """Sleeps, for ever by default. Ends the connection's thread when the bot stops."""
        if self.stopping.wait(seconds):
            raise ConnectionAbortedError


class SocketBot:
    """Listens from the moment it is made. Use it in a `with`, or call `stop`.

    `behaviour` takes a `Request` and returns the bytes to send, or writes to `request.sock` itself.
    It may be replaced at any time.
    """

    def __init__(self, behaviour, host="127.0.0.1", port=0, *, one_connection=False, tls=None):
        self.behaviour = behaviour
        self.requests = []
        self.connections = 0
        self.open_sockets = set()
        self.most_calls_at_once = 0
        self._calls = set()
        self._one_connection = one_connection
        self._tls = tls
        self._stopping = threading.Event()
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        self._listener = socket.create_server((host, port), family=family)
        self._listener.settimeout(0.05)
        self.port = self._listener.getsockname()[1]
        self.url = f"{'https' if tls else 'http'}://{bracketed(host)}:{self.port}"
        self._acceptor = threading.Thread(target=self._accept, daemon=True)
        self._acceptor.start()

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self.stop()

    @property
    def calls(self):
        """The requests so far, as in "GET /move"."""
        return [f"{request.method} {request.target}" for request in self.requests]

    def drop_connections(self):
        for sock in list(self.open_sockets):
            with contextlib.suppress(OSError):
                sock.shutdown(socket.SHUT_RDWR)

    def stop(self):
        self._stopping.set()
        with contextlib.suppress(OSError):
            self._listener.shutdown(socket.SHUT_RDWR)
        self.drop_connections()
        self._acceptor.join()
        self._listener.close()
        self.drop_connections()

    def _accept(self):
        while not self._stopping.is_set():
            try:
                sock, _ = self._listener.accept()
            except OSError:
                continue
            if self._tls:
                sock = self._tls.wrap_socket(sock, server_side=True, do_handshake_on_connect=False)
            self.connections += 1
            self.open_sockets.add(sock)
            if self._one_connection:
                self._converse(sock, self.connections)
            else:
                threading.Thread(target=self._converse, args=(sock, self.connections), daemon=True).start()

    def _converse(self, sock, number):
        with contextlib.suppress(OSError), sock, sock.makefile("rb") as stream:
            while request := self._read(stream, sock, number):
                self.requests.append(request)
                self._calls.add(number)
                self.most_calls_at_once = max(self.most_calls_at_once, len(self._calls))
                try:
                    answer = self.behaviour(request)
                finally:
                    self._calls.remove(number)
                sock.sendall(answer or b"")
                if not request.keep_open:
                    break
        self.open_sockets.discard(sock)

    def _read(self, stream, sock, number):
        words = stream.readline().decode("latin-1").split()
        if len(words) != 3 or not words[2].startswith("HTTP/"):
            return None
        headers = {}
        while line := stream.readline().decode("latin-1").strip():
            name, _, value = line.partition(":")
            headers[name.lower()] = value.strip()
        body = stream.read(int(headers.get("content-length", 0)))
        keep_open = headers.get("connection") != "close"
        return Request(words[0], words[1], headers, body, number, sock, self._stopping, keep_open)


def unused_url(host="127.0.0.1"):
    """An address on this machine at which nothing listens."""
    with socket.create_server((host, 0)) as sock:
        return f"http://{host}:{sock.getsockname()[1]}"


def stand_in_lan():
    """The start of a /24 within loopback, whose addresses stand for other machines. Each process has its own."""
    start = f"127.{1 + os.getpid() // 256 % 250}.{os.getpid() % 256}"
    try:
        unused_url(f"{start}.1")
    except OSError:
        pytest.skip("Loopback has only one address here")
    return start


@contextlib.contextmanager
def firewalled(host="127.0.0.1", port=0):
    """Yields a URL at which connections are dropped in silence, since its queue is full."""
    with socket.create_server((host, port), backlog=0) as full, socket.create_connection(full.getsockname()):
        yield f"http://{host}:{full.getsockname()[1]}"
