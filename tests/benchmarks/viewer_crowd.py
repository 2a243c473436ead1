"""A crowd of websocket viewers that takes little of the processor from the server that it measures."""

import selectors
import socket
import struct
import time

HANDSHAKE = (
    "GET {path} HTTP/1.1\r\nHost: 127.0.0.1:{port}\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
    "Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\nSec-WebSocket-Version: 13\r\n\r\n"
)
TEXT, PING = 0x81, 0x89


class Audience:
    def __init__(self, port, path, size):
        self._selector = selectors.DefaultSelector()
        self.sockets = [socket.create_connection(("127.0.0.1", port), 60) for _ in range(size)]
        self.latest = {}
        self._unread = {}
        for viewer in self.sockets:
            viewer.sendall(HANDSHAKE.format(path=path, port=port).encode())
        for viewer in self.sockets:
            heading, _, self._unread[viewer] = viewer.recv(65536).partition(b"\r\n\r\n")
            assert heading.startswith(b"HTTP/1.1 101"), heading
            self._selector.register(viewer, selectors.EVENT_READ)

    def watch(self, seconds):
        """Yields each message with the time at which it came."""
        until = time.time() + seconds
        while time.time() < until:
            ready = self._selector.select(0.1)
            for key, _ in ready:
                for message in self._read(key.fileobj):
                    yield time.time(), message
            # Gathers more for each wake-up, at the cost of overstating lag by as much.
            time.sleep(0.002)

    def close(self):
        self._selector.close()
        for viewer in self.sockets:
            viewer.close()

    def _read(self, viewer):
        data = self._unread[viewer] + viewer.recv(1 << 18)
        while len(data) >= 4:
            start, length = (4, struct.unpack_from("!H", data, 2)[0]) if data[1] == 126 else (2, data[1])
            if len(data) < start + length:
                break
            kind, message, data = data[0], data[start : start + length], data[start + length :]
            if kind == PING:
                viewer.sendall(bytes([0x8A, 0x80 | length, 0, 0, 0, 0]) + message)
            elif kind == TEXT:
                self.latest[viewer] = message
                yield message
        self._unread[viewer] = data
