"""The bots that a command runs, and their processes.

A process plays one match at a time, so a crash, a hang or a seed concerns that match alone. It is then kept for the
bot's next match, which loads the author's code afresh.
"""

import os
import shlex
import shutil
import sys
from collections import deque
from collections.abc import Callable
from functools import cache
from typing import NoReturn

from arena.base.calls.loop import Loop
from arena.base.names import printable
from arena.features.files.children import Children
from arena.features.files.process import LONGEST_LINE, Process, ignore
from arena.features.files.submissions import Submission
from arena.features.kits.writing import write_host
from games.contract import Game
from games.errors import Refusal

CORES = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
MOST_IDLE_PROCESSES = 64
SECONDS_TO_LOAD = 20
SECONDS_TO_COMPILE = 180

# The host comes as an argument and not as a file, so that a sandbox need show nothing but the bot's own folder.
HOSTED = {
    "python": ["python3", "-c"],
    "javascript": ["node", "--input-type=module", "-e"],
    "ruby": ["ruby", "-e"],
}
WHOLE_KITS = {
    "go": ["go", "run", "{file}", "--stdio"],
    "java": ["java", "{file}", "--stdio"],
    "csharp": ["dotnet", "run", "{file}", "--disable-build-servers", "--", "--stdio"],
}


class CannotRun(Exception):
    """A bot's process cannot be started. The text says why."""


class Programs:
    def __init__(self, loop: Loop, game: Game, run_with: str, lines_shown: int) -> None:
        """`run_with` goes before each command. Of what each bot prints, `lines_shown` go to standard error."""
        try:
            self.prefix = shlex.split(run_with)
        except ValueError as error:
            raise Refusal(f"--run-with is no command: {str(error).lower()}.") from None
        if self.prefix and not shutil.which(self.prefix[0]):
            raise Refusal(f"--run-with names {self.prefix[0]}, which is not installed.")
        self.loop, self.game, self.lines_shown = loop, game, lines_shown
        self.children = Children()
        self.host = cache(lambda language: write_host(language, game))
        self.idle: dict[Process, Program] = {}
        """The longest idle first."""
        self.running: set[Process] = set()
        self._free_cores = CORES
        self._waiting_for_a_core: deque[Callable[[], object]] = deque()

    def when_a_core_is_free(self, action: Callable[[], object]) -> None:
        """No more bots think at once than there are cores, so that none is late because of the others."""
        if self._free_cores:
            self._free_cores -= 1
            action()
        else:
            self._waiting_for_a_core.append(action)

    def free_a_core(self) -> None:
        if self._waiting_for_a_core:
            self._waiting_for_a_core.popleft()()
        else:
            self._free_cores += 1

    def stop(self, process: Process) -> None:
        self.idle.pop(process, None)
        self.running.discard(process)
        process.stop()

    def close(self) -> None:
        self._waiting_for_a_core.clear()
        for process in list(self.running):
            self.stop(process)
        self.children.close()


class Program:
    def __init__(self, programs: Programs, submission: Submission) -> None:
        self.programs, self.submission = programs, submission
        self.code_hash = submission.code_hash()
        self.seconds_to_start = SECONDS_TO_COMPILE if submission.language in WHOLE_KITS else SECONDS_TO_LOAD
        self.slowest_lately = 0.025
        """In seconds. At first it counts as slow."""
        self.may_change = False
        """Its file may be saved meanwhile, as its hash is on no record."""
        self._lines_left = programs.lines_shown
        self._unfinished_line = b""

    def take_process(self) -> Process:
        """Raises `CannotRun`."""
        programs = self.programs
        for process in [process for process, owner in programs.idle.items() if owner is self]:
            del programs.idle[process]
            if not process.why_ended:
                return process
            programs.stop(process)
        folder = self.submission.path.parent if self.submission.path else None
        try:
            if not self.may_change and self.submission.code_hash() != self.code_hash:
                programs.loop.call_later(0, self._refuse_changed_code)
            command = self._command()
            child = programs.children.start(command, folder)
        except OSError as error:
            raise CannotRun(f"Cannot start {error.filename or 'it'}: {error.strerror}.") from None
        process = Process(programs.loop, programs.children, child, self._show)
        programs.running.add(process)
        return process

    def give_back(self, process: Process, *, reusable: bool) -> None:
        programs = self.programs
        process.on_message, process.on_exit = ignore, ignore
        if not reusable or process.why_ended:
            programs.stop(process)
            return
        programs.idle[process] = self
        if len(programs.idle) > MOST_IDLE_PROCESSES:
            programs.stop(next(iter(programs.idle)))

    def _command(self) -> list[str]:
        language, path, prefix = self.submission.language, self.submission.path, self.programs.prefix
        if path is None:
            words = list(self.submission.command)
        elif language in HOSTED:
            words = [*HOSTED[language], self.programs.host(language), str(path)]
        elif "--stdio" in self.submission.source():
            words = [word.replace("{file}", str(path)) for word in WHOLE_KITS[language]]
        else:
            raise CannotRun(f"{path.name} is no whole kit. Put its function in one from `arena new`.")
        if prefix:
            folder = str(path.parent) if path else os.getcwd()
            return [word.replace("{folder}", folder) for word in prefix] + words
        if language == "python":
            # The author's own Python has their packages. Ours is for a machine that has no other.
            words[0] = shutil.which("py" if os.name == "nt" else "python3") or sys.executable
        elif path and not shutil.which(words[0]):
            raise CannotRun(f"{path.name} needs {words[0]}, which is not installed.")
        return words

    def _refuse_changed_code(self) -> NoReturn:
        raise Refusal(f"The code of {self.submission.name} changed while it was playing. Run this again.")

    def _show(self, data: bytes) -> None:
        if self._lines_left <= 0:
            return
        *lines, rest = (self._unfinished_line + data).split(b"\n", self._lines_left)
        if len(rest) > LONGEST_LINE and len(lines) < self._lines_left:
            lines, rest = [*lines, rest], b""
        self._unfinished_line, self._lines_left = rest, self._lines_left - len(lines)
        texts = [line[:LONGEST_LINE].decode(errors="replace").expandtabs(4) for line in lines]
        if self._lines_left <= 0:
            texts.append("(The rest of its output is left out.)")
        for text in texts:
            indent = " " * (len(text) - len(text.lstrip(" ")))
            print(f"[{self.submission.name}] {indent}{printable(text)}", file=sys.stderr)
