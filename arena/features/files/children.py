"""Starts child processes so that they get none of Arena's settings, and none outlives the command."""

import os
import signal
import socket
import subprocess
import sys
import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import IO

ARENAS_OWN = ("ARENA_", "DJANGO_", "DATABASE_URL", "REDIS_URL", "PG")
# The hash seed fixes the order of a set of strings, so that a seed plays the same match again.
FOR_CHILDREN = {
    "PYTHONHASHSEED": "0",
    "PYTHONUTF8": "1",
    "PYTHONDONTWRITEBYTECODE": "1",
    "DOTNET_NOLOGO": "1",
}
CHUNK = 65536


class Children:
    """A guard process hears of each child. Its input ends when the command does, however it dies, and it kills them."""

    def __init__(self) -> None:
        self._environment = {
            k: v for k, v in os.environ.items() if not k.startswith(ARENAS_OWN)
        } | FOR_CHILDREN
        self._guard = self._popen([sys.executable, "-I", "-S", __file__], None, subprocess.DEVNULL)

    def start(self, command: Sequence[str], folder: Path | None) -> "subprocess.Popen[bytes]":
        """Raises `OSError`."""
        child = self._popen(command, folder, subprocess.PIPE)
        self._tell_guard(child.pid)
        if sys.platform == "linux":
            # Or each message would wake the bot in the referee's place, while the other core stands idle.
            with suppress(OSError):
                os.sched_setscheduler(child.pid, os.SCHED_BATCH, os.sched_param(0))
        return child

    def stop(self, child: "subprocess.Popen[bytes]") -> None:
        kill_with_descendants(child.pid)
        child.wait()
        self._tell_guard(-child.pid)

    def close(self) -> None:
        self._guard.communicate()

    def _tell_guard(self, number: int) -> None:
        assert self._guard.stdin
        with suppress(OSError):
            self._guard.stdin.write(b"%d\n" % number)

    def _popen(self, command: Sequence[str], folder: Path | None, output: int) -> "subprocess.Popen[bytes]":
        # In a group of its own, which Ctrl-C does not reach and which can be killed as a whole.
        return subprocess.Popen(
            command,
            bufsize=0,
            cwd=folder,
            env=self._environment,
            stdin=subprocess.PIPE,
            stdout=output,
            stderr=output,
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        )


class Pipe:
    """Our end of a child's stream, which can be polled and never blocks. Both calls may raise `BlockingIOError`."""

    read: Callable[[], bytes]
    write: Callable[[bytes], int]

    def __init__(self, stream: IO[bytes] | None) -> None:
        assert stream is not None
        self._end: IO[bytes] | socket.socket = stream
        if sys.platform == "win32":
            # Windows can poll only sockets, so a thread copies between the pipe and a socket.
            self._end, far = socket.socketpair()
            self._end.setblocking(False)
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


def kill_with_descendants(pid: int) -> None:
    with suppress(OSError):
        if sys.platform == "win32":
            subprocess.run(["taskkill", "/F", "/T", "/PID", str(pid)], capture_output=True)
        else:
            os.killpg(pid, signal.SIGKILL)
    if sys.platform == "win32":
        with suppress(OSError):
            os.kill(pid, signal.SIGTERM)


def guard() -> None:
    """Each line of input is a child's number as it starts, or the negative once it has been stopped."""
    running: set[int] = set()
    for number in map(int, sys.stdin):
        running.add(number) if number > 0 else running.discard(-number)
    for pid in running:
        kill_with_descendants(pid)


if __name__ == "__main__":
    guard()
