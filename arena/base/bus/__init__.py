"""Messages among the arena's processes: wake-ups, snapshots, and the moves of connected players.

A message goes to every web process or to every worker, the sender included, in the order sent. It may be lost,
as when a command runs beside the server, so the database stays the record and receivers also look there.
Handlers run on their process's loop, and must not block.
"""

import logging
from collections import defaultdict
from collections.abc import Callable
from typing import Any

import orjson

logger = logging.getLogger(__name__)

WEB, WORKERS = b"S", b"W"

Handler = Callable[[Any], object]
Sender = Callable[[str, Any], None]

_handlers: defaultdict[str, list[Handler]] = defaultdict(list)
_carry: Callable[[bytes], object] | None = None
_way_back: Sender


def to_web(kind: str, payload: Any = None) -> None:
    _send(WEB, kind, payload)


def to_workers(kind: str, payload: Any = None) -> None:
    _send(WORKERS, kind, payload)


def way_back() -> Sender:
    """For a handler in a web process: like `to_workers`, but it may skip all except the worker that it is hearing."""
    return _way_back


def subscribe(kind: str, handler: Handler) -> None:
    _handlers[kind].append(handler)


def unsubscribe(kind: str, handler: Handler) -> None:
    _handlers[kind].remove(handler)
    if not _handlers[kind]:
        del _handlers[kind]


def connect(carry: Callable[[bytes], object] | None) -> None:
    """Sets what takes this process's messages. Each is a line: `WEB` or `WORKERS`, then JSON."""
    global _carry
    _carry = carry


def encode(side: bytes, kind: str, payload: Any = None) -> bytes:
    return side + orjson.dumps((kind, payload), option=orjson.OPT_APPEND_NEWLINE)


def deliver(line: bytes, way_back: Sender = to_workers) -> None:
    global _way_back
    _way_back = way_back
    kind, payload = orjson.loads(line[1:])
    for handler in tuple(_handlers.get(kind, ())):
        try:
            handler(payload)
        except Exception:
            logger.exception("A handler of %s failed", kind)


class LineReader:
    """Cuts a stream into the lines that were sent."""

    def __init__(self) -> None:
        self._unfinished = b""

    def lines(self, data: bytes) -> list[bytes]:
        *whole, self._unfinished = (self._unfinished + data).split(b"\n")
        return [line + b"\n" for line in whole]


def _send(side: bytes, kind: str, payload: Any) -> None:
    if _carry:
        _carry(encode(side, kind, payload))
