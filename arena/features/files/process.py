"""One running copy of a bot. It reads messages on its standard input, and answers on its standard output."""

import re
from collections import deque
from collections.abc import Callable
from itertools import filterfalse
from subprocess import Popen

import orjson

from arena.base import limits
from arena.base.calls.loop import Loop
from arena.features.sandbox.children import Children
from arena.features.sandbox.guard import CAPS
from arena.features.sandbox.pipes import Pipe
from games.contract import Message

LONGEST_LINE = 4096
MOST_STRAY_BYTES = 1_000_000
LINES_KEPT = 30
SECONDS_UNTIL_THE_PIPE_HAS_ROOM = 0.005
NAMES_A_LINE = re.compile(r"\.(go:\d+|java:\d+: error|cs\(\d+,\d+\): error)")
SAYS_NOTHING = re.compile(r"$|at |\.\.\. \d+ more|Node\.js v")


class Process:
    def __init__(
        self, loop: Loop, children: Children, child: "Popen[bytes]", show: Callable[[bytes], object]
    ) -> None:
        """`show` gets whatever the bot prints."""
        self.on_message: Callable[[Message], object] = ignore
        self.on_exit: Callable[[str], object] = ignore
        self.has_answered = False
        self.why_ended = self.passed_cap = ""
        self._loop, self._children, self._child, self._show = loop, children, child, show
        self._input, self._output, self._errors = Pipe(child.stdin), Pipe(child.stdout), Pipe(child.stderr)
        self._unsent = self._unread = b""
        self._stray_bytes = 0
        self._printed: deque[bytes] = deque(maxlen=LINES_KEPT)
        loop.watch(self._output, self._read_output)
        loop.watch(self._errors, self._read_errors)

    def send(self, lines: bytes) -> None:
        if self._unsent:
            self._unsent += lines
        elif not self.why_ended:
            try:
                sent = self._input.write(lines)
            except BlockingIOError:
                sent = 0
            except OSError:
                return  # The end of its output follows.
            if sent < len(lines):
                self._unsent = lines[sent:]
                self._loop.call_later(SECONDS_UNTIL_THE_PIPE_HAS_ROOM, self._send_the_rest)

    def stop(self, why: str = "It was stopped.") -> None:
        if self.why_ended:
            return
        self.passed_cap = self._children.stop(self._child)
        self._read_errors()
        self.why_ended = CAPS.get(self.passed_cap, why)
        for pipe in (self._input, self._output, self._errors):
            self._loop.unwatch(pipe)
            pipe.close()

    def processor_seconds(self) -> float | None:
        """What it has used so far. `None` if that cannot be seen: behind `--run-with`, or once it has ended."""
        return None if self.why_ended else self._children.processor_seconds(self._child, self.has_answered)

    @property
    def last_words(self) -> str:
        """What it printed last, or a compiler's first complaint."""
        lines = [line.strip() for line in b"".join(self._printed).decode(errors="replace").splitlines()]
        return next(filter(NAMES_A_LINE.search, lines), "") or next(
            filterfalse(SAYS_NOTHING.match, reversed(lines)), ""
        )

    def _send_the_rest(self) -> None:
        unsent, self._unsent = self._unsent, b""
        self.send(unsent)

    def _read_output(self) -> None:
        data = _read(self._output)
        if not data:
            if data is not None:
                self._end("The program ended.")
            return
        *lines, self._unread = (self._unread + data).split(b"\n")
        for line in lines:
            if message := _message_in(line):
                self.has_answered, self._stray_bytes = True, 0
                self.on_message(message)
            else:
                # A line that is no message is a `print`, which must not disturb play.
                self._stray_bytes += len(line) + 1
                self._print(line + b"\n")
            if self.why_ended:
                return
        if self._stray_bytes + len(self._unread) > MOST_STRAY_BYTES:
            self._end(f"It wrote {MOST_STRAY_BYTES // 1_000_000} MB without an answer, and was stopped.")

    def _read_errors(self) -> None:
        if data := _read(self._errors):
            self._print(data)
        elif data is not None:
            self._loop.unwatch(self._errors)

    def _print(self, data: bytes) -> None:
        self._printed.append(data[-LONGEST_LINE:])
        self._show(data)

    def _end(self, why: str) -> None:
        self.stop(why)
        self.on_exit(self.why_ended)


def _read(pipe: Pipe) -> bytes | None:
    """`None` if nothing has come yet, and empty at the end."""
    try:
        return pipe.read()
    except BlockingIOError:
        return None
    except OSError:
        return b""


def _message_in(line: bytes) -> Message | None:
    if b'"type"' in line and len(line) <= limits.BOT_MESSAGE_BYTES:
        try:
            message = orjson.loads(line)
        except orjson.JSONDecodeError:
            return None
        if isinstance(message, dict) and "type" in message:
            return message
    return None


def ignore(news: object) -> None:
    pass
