"""Messages among the arena's processes: wake-ups, snapshots, and the moves of connected players.

A message is a `NamedTuple` of JSON values. It goes to every web process or to every worker, the sender included,
in the order sent. It may be lost, as when a command runs beside the server, so the database stays the record and
receivers also look there. Handlers run on their process's loop, and must not block.
"""

import logging
import threading
from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar

import orjson

logger = logging.getLogger(__name__)

WEB, WORKERS = b"S", b"W"
_OPTIONS = orjson.OPT_APPEND_NEWLINE | orjson.OPT_NON_STR_KEYS

M = TypeVar("M", bound=NamedTuple)
Sender = Callable[[NamedTuple], None]

_handlers: dict[str, list[tuple[type[NamedTuple], Callable[[Any], object]]]] = {}
_carry: Callable[[bytes], object] | None = None


class _Batch(threading.local):
    lines: list[bytes] | None = None


_batch = _Batch()


def to_web(message: NamedTuple) -> None:
    _send(encode(WEB, message))


def to_workers(message: NamedTuple) -> None:
    _send(encode(WORKERS, message))


def deliver_together(data: bytes) -> None:
    """What the handlers send goes in one write at the end, which wakes the other process once."""
    lines = _batch.lines = []
    try:
        deliver(data)
    finally:
        _batch.lines = None
        if lines:
            _send(b"".join(lines))


def _send(data: bytes) -> None:
    if (held := _batch.lines) is not None:
        held.append(data)
    elif _carry:
        _carry(data)


unflushed: list[Callable[[], object]] = []
"""In a web process: how to send each write that is waiting for the end of this turn of the loop."""


def flush() -> None:
    while unflushed:
        unflushed.pop()()


reply: Sender = to_workers
"""For a handler in a web process: like `to_workers`, but it may reach only the worker whose message is handled."""


def subscribe(kind: type[M], handler: Callable[[M], object]) -> None:
    _handlers[kind.__name__] = [*_handlers.get(kind.__name__, ()), (kind, handler)]


def unsubscribe(kind: type[M], handler: Callable[[M], object]) -> None:
    _handlers[kind.__name__] = [entry for entry in _handlers[kind.__name__] if entry != (kind, handler)]


def connect(carry: Callable[[bytes], object] | None) -> None:
    """Sets what takes this process's messages, one or more at a time. Each is a line: `WEB` or `WORKERS`, then JSON."""
    global _carry
    _carry = carry


def encode(side: bytes, message: NamedTuple) -> bytes:
    return side + orjson.dumps((type(message).__name__, *message), option=_OPTIONS)


def deliver(data: bytes, reply_by: Sender = to_workers) -> None:
    global reply
    reply = reply_by
    for line in data.splitlines():
        fields = orjson.loads(line[1:])
        for kind, handler in _handlers.get(fields.pop(0), ()):
            try:
                handler(tuple.__new__(kind, fields))
            except Exception:
                logger.exception("A handler of %s failed", kind.__name__)


class LineReader:
    """Cuts a stream into the lines that were sent."""

    def __init__(self) -> None:
        self._unfinished = b""

    def whole_lines(self, data: bytes) -> bytes:
        whole, newline, self._unfinished = (self._unfinished + data).rpartition(b"\n")
        return whole + newline
