"""Starts Arena's commands as forks of `fork_server.py`, for a third of the processor time, wherever it can.

A fork still imports `arena`, reads its settings and runs the command's own script. Other programs, other systems than
Linux, and a command with other environment variables than Arena's own get a new process.
"""

import atexit
import contextlib
import functools
import json
import os
import select
import signal
import socket
import subprocess
import sys
import tempfile
from pathlib import Path

SCRIPTS = Path(os.environ.get("ARENA_TEST_SCRIPTS") or Path(sys.executable).parent)
MANAGE = Path(__file__).parents[2] / "manage.py"
MAY_FORK = sys.platform == "linux" and not {"ARENA_TEST_SCRIPTS", "ARENA_TEST_NO_FORKS"} & {*os.environ}
# No library reads these while it is imported.
FREE_VARIABLES = ("ARENA_", "DATABASE_URL", "REDIS_URL", "PYTEST_", "DJANGO_", "DOTNET_", "UseShared")


def start(command, environment, stdout, stderr, folder=None, fork=True):
    """The streams are open files. Returns a `Popen`, or its like."""
    program, *words = map(str, command)
    if fork and MAY_FORK and _fixed(environment) == USUAL_ENVIRONMENT:
        if program in (str(SCRIPTS / "arena"), str(SCRIPTS / "rpsls")):
            return Fork(command, [program, *words], environment, stdout, stderr, folder)
        if program == sys.executable and words[0] in ("-c", str(MANAGE)):
            return Fork(command, words, environment, stdout, stderr, folder)
    return subprocess.Popen([program, *words], env=environment, stdout=stdout, stderr=stderr, cwd=folder)


def run(command, environment, timeout=120, folder=None, fork=True):
    """As `subprocess.run`, with the output as text."""
    with tempfile.TemporaryFile("a+") as stdout, tempfile.TemporaryFile("a+") as stderr:
        process = start(command, environment, stdout, stderr, folder, fork)
        try:
            code = process.wait(timeout)
        finally:
            process.kill()
        stdout.seek(0)
        stderr.seek(0)
        return subprocess.CompletedProcess(command, code, stdout.read(), stderr.read())


class Fork:
    def __init__(self, command, words, environment, stdout, stderr, folder):
        self.args, self.returncode = command, None
        request = {
            "words": words,
            "environment": environment,
            "folder": os.path.abspath(folder or "."),
            "workers": int(words[words.index("--workers") + 1]) if _has_workers(words) else 0,
        }
        self._reports, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        with theirs, open("/proc/thread-self/ns/net") as network:
            descriptors = [it.fileno() for it in (theirs, network, stdout, stderr)]
            socket.send_fds(_fork_server(), [json.dumps(request).encode()], descriptors)
        self.pid = int(self._reports.recv(100))

    def wait(self, timeout=None):
        if self.returncode is None:
            poller = select.poll()
            poller.register(self._reports, select.POLLIN)
            if not poller.poll(timeout and timeout * 1000):
                raise subprocess.TimeoutExpired(self.args, timeout)
            with self._reports:
                self.returncode = int(self._reports.recv(100))
        return self.returncode

    def poll(self):
        with contextlib.suppress(subprocess.TimeoutExpired):
            return self.wait(0)

    def send_signal(self, number):
        if self.poll() is None:
            with contextlib.suppress(ProcessLookupError):
                os.kill(self.pid, number)

    def terminate(self):
        self.send_signal(signal.SIGTERM)

    def kill(self):
        self.send_signal(signal.SIGKILL)


def _has_workers(words):
    return "--workers" in words[:-1] and words[words.index("--workers") + 1] in ("1", "2", "3", "4")


def _fixed(environment):
    return {name: value for name, value in environment.items() if not name.startswith(FREE_VARIABLES)}


USUAL_ENVIRONMENT = _fixed(os.environ)


@functools.cache
def _fork_server():
    ours, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
    with theirs:
        command = [sys.executable, Path(__file__).with_name("fork_server.py"), str(theirs.fileno())]
        server = subprocess.Popen(
            command,
            env=USUAL_ENVIRONMENT,
            pass_fds=[theirs.fileno()],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
        )
    atexit.register(server.wait)
    atexit.register(ours.close)
    return ours
