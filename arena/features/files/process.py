"""One running copy of a bot. It reads messages on its standard input, and answers on its standard output."""

import re
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from io import RawIOBase
from itertools import filterfalse

import orjson

from arena.base import limits
from arena.base.calls.loop import Loop
from arena.features.sandbox.children import Children, Command
from arena.features.sandbox.guard import CAPS
from arena.features.sandbox.pipes import CHUNK, pollable
from games.contract import Message
from games.errors import Refusal
from games.faults import EXCERPT_LENGTH, Failure, FaultKind

LONGEST_LINE = 4096
MOST_STRAY_BYTES = 1_000_000
LINES_KEPT = 500
SECONDS_BETWEEN_WRITES = 0.005
NOT_STARTED = "The program could not be started."
NAMES_A_LINE = re.compile(r"\.(go:\d+|java:\d+: error|cs\(\d+,\d+\): error)")
SAYS_NOTHING = re.compile(r"$|at |\.\.\. \d+ more|Node\.js v")


class Process:
    def __init__(self, loop: Loop, children: Children, show: Callable[[list[bytes]], object]) -> None:
        """`show` gets the lines that the bot prints."""
        self.on_message: Callable[[Message], object] = ignore
        self.on_exit: Callable[[Failure], object] = ignore
        self.has_answered = False
        self.failure: Failure | None = None
        """Why it has ended, or could not start."""
        self._loop, self._children, self._show = loop, children, show
        self._unsent = self._unread = self._unprinted = b""
        self._stray_bytes = 0
        self._printed: deque[bytes] = deque(maxlen=LINES_KEPT)

    def start(self, command: Callable[[], Command]) -> None:
        try:
            self._child = child = self._children.start(command())
        except (Refusal, OSError) as error:
            self.failure = Failure(FaultKind.NO_CONNECTION, NOT_STARTED, reply=str(error))
            return
        self._input, self._output, self._errors = map(pollable, (child.stdin, child.stdout, child.stderr))
        self._loop.watch(self._output, self._read_output)
        self._loop.watch(self._errors, self._read_errors)

    def send(self, lines: bytes) -> None:
        is_waiting, self._unsent = bool(self._unsent), self._unsent + lines
        if not is_waiting:
            self._write()

    def stop(self, why: str = "It was stopped.") -> None:
        if self.failure:
            return
        cap = self._children.stop(self._child)
        self._read_errors()
        self.failure = Failure(cap or FaultKind.CONNECTION_LOST, CAPS.get(cap, why), reply=self._last_words())
        for pipe in (self._input, self._output, self._errors):
            self._loop.unwatch(pipe)
            pipe.close()
        self.on_exit(self.failure)

    def processor_seconds(self) -> float | None:
        """What it has used so far. `None` if that cannot be seen: behind `--run-with`, or once it has ended."""
        return None if self.failure else self._children.processor_seconds(self._child, self.has_answered)

    def _last_words(self) -> str:
        """A compiler's first complaint, or else what it printed last."""
        lines = [line.decode(errors="replace").strip() for line in (*self._printed, self._unprinted)]
        telling = [*filter(NAMES_A_LINE.search, lines), *filterfalse(SAYS_NOTHING.match, reversed(lines))]
        return telling[0][:EXCERPT_LENGTH] if telling else ""

    def _write(self) -> None:
        # After an error, the end of its output follows.
        with suppress(OSError):
            if not self.failure:
                self._unsent = self._unsent[self._input.write(self._unsent) or 0 :]
                if self._unsent:
                    self._loop.call_later(SECONDS_BETWEEN_WRITES, self._write)

    def _read_output(self) -> None:
        data = _read(self._output)
        *lines, self._unread = (self._unread + (data or b"")).split(b"\n")
        for line in lines:
            if message := _message_in(line):
                self.has_answered, self._stray_bytes = True, 0
                self.on_message(message)
            else:
                # A line that is no message is a `print`, which must not disturb play.
                self._stray_bytes += len(line) + 1
                self._print([line])
            if self.failure:
                return
        if data == b"":
            self.stop("The program ended.")
        elif self._stray_bytes + len(self._unread) > MOST_STRAY_BYTES:
            self.stop(f"It wrote {MOST_STRAY_BYTES // 1_000_000} MB without an answer, and was stopped.")

    def _read_errors(self) -> None:
        if data := _read(self._errors):
            *lines, self._unprinted = (self._unprinted[:LONGEST_LINE] + data).split(b"\n")
            self._print(lines)
        elif data is not None:
            self._loop.unwatch(self._errors)

    def _print(self, lines: list[bytes]) -> None:
        self._printed.extend(line[:LONGEST_LINE] for line in lines[-LINES_KEPT:])
        self._show(lines)


def _read(pipe: RawIOBase) -> bytes | None:
    """`None` if nothing has come yet, and empty at the end."""
    try:
        return pipe.read(CHUNK)
    except OSError:
        return b""


def _message_in(line: bytes) -> Message | None:
    with suppress(orjson.JSONDecodeError):
        message = b'"type"' in line and len(line) <= limits.BOT_MESSAGE_BYTES and orjson.loads(line)
        if isinstance(message, dict) and "type" in message:
            return message
    return None


def ignore(news: object) -> None:
    pass
