"""Limits on what an address can hold below HTTP: open files, and bytes that are half sent or never read."""

from collections import defaultdict
from typing import Any

from twisted.internet import tcp

from arena.base import limits
from arena.base.addresses import plain_ip
from arena.base.web.gate import is_trusted_proxy

_open: defaultdict[str, set["Connection"]] = defaultdict(set)
"""By address. A trusted proxy's are not here, since it speaks for many."""


class Connection(tcp.Server):
    request_bytes = 0
    """Of the latest request's body."""

    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        self._ip = plain_ip(str(self.hostname))
        if not is_trusted_proxy(self._ip):
            _open[self._ip].add(self)

    def connectionLost(self, reason: Any) -> None:
        _open[self._ip].discard(self)
        if not _open[self._ip]:
            del _open[self._ip]
        super().connectionLost(reason)

    @property
    def bytes_held(self) -> int:
        return int(self.request_bytes + len(self.dataBuffer) + self._tempDataLen)


def has_room_for(ip: str) -> bool:
    return len(_open.get(plain_ip(ip), ())) < limits.CONNECTIONS_PER_ADDRESS


def drop_hoarders() -> None:
    """An address's largest is not counted, since a download may be of any size."""
    for connections in list(_open.values()):
        held = 0
        for connection in sorted(connections, key=lambda it: it.bytes_held)[:-1]:
            held += connection.bytes_held
            if held > limits.BYTES_HELD_PER_ADDRESS:
                connection.abortConnection()  # type: ignore[no-untyped-call]
