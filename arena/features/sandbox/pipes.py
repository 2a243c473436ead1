"""The streams of a child process, as an event loop needs them."""

import os
import socket
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import IO

CHUNK = 65536


class Pipe:
    """Our end of a child's stream, which can be polled and never blocks. Both calls may raise `BlockingIOError`."""

    read: Callable[[], bytes]
    write: Callable[[bytes], int]

    def __init__(self, stream: IO[bytes] | None) -> None:
        assert stream is not None
        self._end: IO[bytes] | socket.socket = stream
        if sys.platform == "win32":
            # Windows can poll only sockets, so a thread copies between the pipe and a TCP socket.
            self._end, far = socket.socketpair()
            self._end.setblocking(False)
            for end in self._end, far:
                end.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            self.read, self.write = partial(self._end.recv, CHUNK), self._end.send
            threading.Thread(target=_copy, args=(stream, far), daemon=True).start()
        else:
            os.set_blocking(stream.fileno(), False)
            self.read, self.write = (
                partial(os.read, stream.fileno(), CHUNK),
                partial(os.write, stream.fileno()),
            )

    def fileno(self) -> int:
        return self._end.fileno()

    def close(self) -> None:
        self._end.close()


def _copy(stream: IO[bytes], far: socket.socket) -> None:
    with suppress(OSError), stream, far:
        while data := stream.read(CHUNK) if stream.readable() else far.recv(CHUNK):
            if stream.readable():
                far.sendall(data)
            else:
                stream.write(data)
