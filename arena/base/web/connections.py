"""Limits what one address can hold below HTTP: open connections, and bytes that are half sent or never read."""

import time
from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache
from ipaddress import ip_address
from typing import Any

from twisted.internet import tcp

from arena.base import limits
from arena.base.addresses import own_addresses, plain_ip
from arena.base.web.gate import is_trusted_proxy
from arena.base.web.room_watch import roll_caller

_open: defaultdict[str, set["CountingTransport"]] = defaultdict(set)
"""By address. Those of a trusted proxy are not counted, since it speaks for many."""


class CountingTransport(tcp.Server):
    """A transport that counts the memory it holds, and skips Twisted's wait for the next turn of the loop."""

    request_bytes = reply_bytes = _unsent = 0

    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        self._ip = plain_ip(str(self.hostname))
        if not is_trusted_proxy(self._ip):
            _open[self._ip].add(self)
        self.is_remote = is_trusted_proxy(self._ip) or not is_this_machine(self._ip)

    def doRead(self) -> Any:
        if self.is_remote:
            roll_caller.hear()
        return super().doRead()

    def write(self, data: bytes) -> None:
        # An error comes back in place of a count. Twisted meets it again, and deals with it.
        if not self._unsent and self.connected and isinstance(sent := super().writeSomeData(data), int):
            data = data[sent:]
        if data:
            self.writeSequence([data])

    def writeSequence(self, iovec: Iterable[bytes]) -> None:
        data = b"".join(iovec)
        self._unsent += len(data)
        self.reply_bytes = max(self.reply_bytes, self._unsent)
        super().write(data)  # type: ignore[no-untyped-call]

    def writeSomeData(self, data: bytes) -> Any:
        if isinstance(sent := super().writeSomeData(data), int):
            self._unsent -= sent
            # Twisted may keep a whole reply in memory until the last of it has gone.
            self.reply_bytes = self._unsent and self.reply_bytes
        return sent

    def connectionLost(self, reason: Any) -> None:
        _open[self._ip].discard(self)
        if not _open[self._ip]:
            del _open[self._ip]
        super().connectionLost(reason)


def is_this_machine(ip: str) -> bool:
    return ip_address(ip).is_loopback or ip in _own_addresses(int(time.monotonic()))


@lru_cache(maxsize=1)
def _own_addresses(second: int) -> frozenset[str]:
    return own_addresses()


def has_room_for(ip: str) -> bool:
    return len(_open.get(plain_ip(ip), ())) < limits.CONNECTIONS_PER_ADDRESS


def drop_hoarders() -> None:
    """An address's largest connection is not counted, since a download may be of any size."""
    for connections in list(_open.values()):
        held = 0
        for connection in sorted(connections, key=lambda it: it.request_bytes + it.reply_bytes)[:-1]:
            held += connection.request_bytes + connection.reply_bytes
            if held > limits.BYTES_HELD_PER_ADDRESS:
                connection.abortConnection()  # type: ignore[no-untyped-call]
