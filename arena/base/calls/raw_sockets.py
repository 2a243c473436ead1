"""What libcurl offers no way to do with one of its connections."""

import socket
import sys
from collections.abc import Iterator
from contextlib import contextmanager

import pycurl


@contextmanager
def _borrowed(descriptor: int) -> Iterator[socket.socket]:
    borrowed = socket.socket(fileno=descriptor)
    try:
        borrowed.setblocking(False)
        yield borrowed
    finally:
        borrowed.detach()


def acknowledge(descriptor: int) -> None:
    """Sends our ACK now, where the system allows that. The bot's system may hold back a small write until then."""
    if sys.platform == "linux":
        with _borrowed(descriptor) as borrowed:
            borrowed.setsockopt(socket.IPPROTO_TCP, socket.TCP_QUICKACK, 1)


def peek(descriptor: int, count: int) -> bytes | None:
    """What waits on one of libcurl's sockets: `None` for nothing, and no bytes if it was closed."""
    if descriptor == pycurl.SOCKET_BAD:
        return None
    try:
        with _borrowed(descriptor) as borrowed:
            return borrowed.recv(count, socket.MSG_PEEK)
    except BlockingIOError:
        return None
    except OSError:
        return b""
