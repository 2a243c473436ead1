"""Starts child processes so that they get none of Arena's settings, and none outlives the command."""

import json
import os
import secrets
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from subprocess import DEVNULL, PIPE, Popen
from typing import NamedTuple

import psutil

from arena.features.sandbox import guard
from arena.features.sandbox.guard import Child, kill_with_descendants
from arena.features.submissions.submission import temporary_root

ARENAS_OWN = ("ARENA_", "DJANGO_", "DATABASE_URL", "REDIS_URL", "PG")
# The hash seed fixes the order of a set of strings, so that a seed plays the same match again.
FOR_CHILDREN = {
    "PYTHONHASHSEED": "0",
    "PYTHONUTF8": "1",
    "PYTHONDONTWRITEBYTECODE": "1",
    "DOTNET_NOLOGO": "1",
}
GUARD = (sys.executable, "-P", guard.__file__)
CONTAINER_ENGINES = ("docker", "podman", "nerdctl")


class Command(NamedTuple):
    words: Sequence[str]
    folder: Path | None = None
    prefix: Sequence[str] = ()
    """From `--run-with`."""
    environment: dict[str, str] | None = None
    """In place of the user's."""
    scratch: str = ""
    """Only for a sandboxed command."""


class Children:
    """A guard process is told of each child, and clears up after it."""

    def __init__(self) -> None:
        self.workspace = Path(tempfile.mkdtemp(dir=temporary_root()))
        """A folder that lasts as long as they do."""
        self._running: dict[int, Child] = {}
        self._families: dict[int, list[int]] = {}
        self._ending: list[Popen[bytes]] = []
        self._guard: Popen[bytes] | None = None

    def start(self, command: Command) -> Popen[bytes]:
        """Raises `OSError`."""
        prefix, remove_container = _with_a_named_container(command.prefix)
        child = _popen(command._replace(words=[*prefix, *command.words]), PIPE)
        self._running[child.pid] = Child(child.pid, command.scratch, bool(prefix), remove_container)
        self._tell_guard(self._running[child.pid])
        if sys.platform == "linux":
            # Or each message would wake the bot in the referee's place, while the other core stands idle.
            with suppress(OSError):
                os.sched_setscheduler(child.pid, os.SCHED_BATCH, os.sched_param(0))
        return child

    def processor_seconds(self, child: Popen[bytes], has_started: bool) -> float | None:
        """With the descendants that it had once it had started, since `go run` and the like only wait for one."""
        if self._running[child.pid].is_wrapped:
            return None
        if has_started and child.pid not in self._families:
            self._families[child.pid] = _family(child.pid)
        return sum(map(guard.processor_seconds, self._families.get(child.pid, [child.pid])))

    def stop(self, child: Popen[bytes]) -> str:
        """Gives the cap that it had passed, if any: a key of `guard.CAPS`."""
        known = self._running.pop(child.pid)
        self._families.pop(child.pid, None)
        if not known.is_wrapped:
            kill_with_descendants(child.pid)
            child.wait()
        self._ending = [it for it in (*self._ending, child) if it.poll() is None]
        self._tell_guard(known._replace(is_done=True))
        verdict = Path(f"{known.scratch}.cap")
        return verdict.read_text() if known.scratch and verdict.exists() else ""

    def close(self) -> None:
        if self._guard:
            self._tell_guard(None)
            # The guard sees that a child has ended only once it has been waited for.
            for child in self._ending:
                child.wait()
            self._guard.communicate()

    def _tell_guard(self, child: Child | None) -> None:
        self._guard = self._guard or _popen(Command([*GUARD, str(self.workspace)]), DEVNULL)
        assert self._guard.stdin
        with suppress(OSError):
            self._guard.stdin.write(f"{json.dumps(child)}\n".encode())


def users_environment() -> dict[str, str]:
    """Without Arena's settings, and without the virtual environment that `uv run` or `uvx` puts first for Arena."""
    environment = {name: value for name, value in os.environ.items() if not name.startswith(ARENAS_OWN)}
    project, folders = Path(sys.prefix).resolve().parent, os.get_exec_path()
    is_the_authors = (project / "pyproject.toml").exists() and project != Path(__file__).resolve().parents[3]
    if "UV" in environment and not is_the_authors and Path(folders[0]).parent == Path(sys.prefix):
        environment["PATH"] = os.pathsep.join(folders[1:])
        environment.pop("VIRTUAL_ENV", None)
    return environment


def _family(pid: int) -> list[int]:
    with suppress(OSError, psutil.Error):
        # psutil would read every process of the machine, and most bots have no children.
        lists = list(Path(f"/proc/{pid}").glob("task/*/children"))
        if not lists or any(it.read_text() for it in lists):
            return [pid, *(it.pid for it in psutil.Process(pid).children(recursive=True))]
    return [pid]


def _with_a_named_container(prefix: Sequence[str]) -> tuple[list[str], tuple[str, ...]]:
    """A container belongs to its engine and survives its client, so it gets a name by which to remove it."""
    engine = next((at for at, word in enumerate(prefix) if Path(word).stem in CONTAINER_ENGINES), None)
    if engine is None or "run" not in prefix[engine:]:
        return list(prefix), ()
    run, name = prefix.index("run", engine), f"arena-{secrets.token_hex(8)}"
    return [*prefix[: run + 1], "--name", name, *prefix[run + 1 :]], (*prefix[:run], "rm", "--force", name)


def _popen(command: Command, output: int) -> Popen[bytes]:
    # In a group of its own, which Ctrl-C does not reach and which can be killed as a whole.
    return Popen(
        command.words,
        bufsize=0,
        cwd=command.folder,
        env=(command.environment or users_environment()) | FOR_CHILDREN,
        stdin=PIPE,
        stdout=output,
        stderr=output,
        start_new_session=True,
        creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
    )
