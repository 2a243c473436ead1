"""The streams of a child process, as an event loop needs them."""

import os
import socket
import sys
import threading
from contextlib import suppress
from io import RawIOBase
from typing import IO

CHUNK = 65536


def pollable(stream: IO[bytes] | None) -> RawIOBase:
    """Our end of a child's stream. Where a read or a write would block, it gives `None`."""
    assert isinstance(stream, RawIOBase)
    if sys.platform != "win32":
        os.set_blocking(stream.fileno(), False)
        return stream
    # Windows can poll only sockets, so a thread copies between the pipe and a TCP socket.
    near, far = socket.socketpair()
    near.setblocking(False)
    for end in near, far:
        end.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    threading.Thread(target=_copy, args=(stream, far), daemon=True).start()
    with near:  # It stays open until the file is closed too.
        return near.makefile("rwb", buffering=0)


def _copy(stream: IO[bytes], far: socket.socket) -> None:
    read, write = (stream.read, far.sendall) if stream.readable() else (far.recv, stream.write)
    with suppress(OSError), stream, far:
        while data := read(CHUNK):
            write(data)
