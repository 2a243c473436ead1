"""A websocket below ASGI: a limit on what no application sees, and a way round the queues for moves and feeds.

By ASGI each message costs a turn of the event loop on its way in, and two on its way out.
"""

from collections.abc import Callable, Sequence
from time import monotonic
from typing import Any

from websockets.frames import Frame, Opcode

from arena.base import limits

WHOLE_TEXT, MASKED, LONGEST_SHORT_FRAME = 0x81, 0x80, 125
FRAME_HEADER_BYTES = 8
STRAY_BYTES = 4 * limits.SOCKET_MESSAGE_BYTES
SECONDS_PER_STRAY_BYTES = 60


def framed(texts: Sequence[str]) -> bytes:
    return b"".join([Frame(Opcode.TEXT, text.encode()).serialize(mask=False) for text in texts])


class Shortcut:
    """In a websocket's scope as `shortcut`. Opening, closing and back pressure still go by ASGI."""

    def __init__(self, protocol: Any) -> None:
        self.hear: Callable[[bytes], object] | None = None
        """Gets each message in place of `receive`, unless earlier ones still wait there."""
        self.flooded = False
        """The connection was dropped for too many bytes that made no message."""
        self._protocol = protocol
        self._enqueue = protocol.onMessage
        self._stray = 0
        self._stray_since = monotonic()
        protocol.dataReceived, protocol.onMessage = self._on_data, self._on_message

    @property
    def oversized(self) -> bool:
        """The connection was dropped for a message above the limit."""
        protocol = self._protocol
        return bool(protocol.wasMaxMessagePayloadSizeExceeded or protocol.wasMaxFramePayloadSizeExceeded)

    def on_pong(self, callback: Callable[[], object]) -> None:
        """Daphne pings an idle client every 20 seconds."""
        self._protocol.onPong = lambda payload: callback()

    def send(self, texts: Sequence[str]) -> bool:
        return self.write(framed(texts))

    def write(self, data: bytes) -> bool:
        """Writes whole frames in one system call. Does nothing, and says so, if other data waits to be sent."""
        protocol, transport = self._protocol, self._protocol.transport
        if protocol.state != protocol.STATE_OPEN or transport.dataBuffer or transport._tempDataLen:
            return False
        written = transport.writeSomeData(data)
        if written != len(data):
            # Twisted returns an error in place of a count, and deals with it when it tries again itself.
            transport.write(data[written:] if isinstance(written, int) else data)
        return True

    def _on_data(self, data: bytes) -> None:
        protocol = self._protocol
        # Nearly every move is one short text frame, and Autobahn's reading of it is half of a move's cost.
        if (
            data[0] == WHOLE_TEXT
            and 0 < (length := len(data) - 6) <= LONGEST_SHORT_FRAME
            and data[1] == MASKED + length
            and self.hear
            and protocol.state == protocol.STATE_OPEN
            and not (protocol.data or protocol.current_frame or protocol.inside_message)
            and protocol.application_queue.empty()
        ):
            mask = int.from_bytes((data[2:6] * 32)[:length])
            self.hear((int.from_bytes(data[6:]) ^ mask).to_bytes(length))
        else:
            self._leave_to_autobahn(data)

    def _leave_to_autobahn(self, data: bytes) -> None:
        """Pings and empty fragments make no message, yet Autobahn answers or keeps them without end."""
        self._stray += len(data)
        if self._stray > STRAY_BYTES:
            if monotonic() - self._stray_since < SECONDS_PER_STRAY_BYTES:
                self.flooded = True
                self._protocol.dropConnection(abort=True)
                return
            self._stray, self._stray_since = 0, monotonic()
        # Its `dataReceived` only formats a log line first.
        self._protocol._dataReceived(data)

    def _on_message(self, payload: bytes, is_binary: bool) -> None:
        self._stray = max(0, self._stray - len(payload) - FRAME_HEADER_BYTES)
        if self.hear and self._protocol.application_queue.empty():
            self.hear(payload)
        else:
            self._enqueue(payload, is_binary)
