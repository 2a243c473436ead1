"""The bots that a command runs, and their processes.

A process plays one match at a time, so a crash, a hang or a seed concerns that match alone. It is then kept for the
bot's next match, which loads the author's code afresh.
"""

import os
import sys
from collections import deque
from collections.abc import Callable
from functools import cache
from typing import NoReturn
from weakref import WeakSet

from arena.base.calls.loop import Loop
from arena.base.names import printable
from arena.features.files.process import LONGEST_LINE, Process, ignore
from arena.features.kits.writing import write_host
from arena.features.sandbox.children import Children, Command
from arena.features.sandbox.languages import WHOLE_KITS, CannotRun
from arena.features.sandbox.starting import Starter
from arena.features.submissions.submission import Submission
from games.contract import Game
from games.errors import Refusal

CORES = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
MOST_IDLE_PROCESSES = 64
LARGEST_WARM_FIELD = 400
SECONDS_TO_LOAD = 20
SECONDS_TO_COMPILE = 180


class Programs:
    def __init__(self, loop: Loop, game: Game, run_with: str, lines_shown: int) -> None:
        """`run_with` is as for a `Starter`. Of what each bot prints, `lines_shown` go to standard error."""
        self.loop, self.game, self.lines_shown = loop, game, lines_shown
        self.children = Children()
        self.starter = Starter(run_with, self.children.workspace, cache(lambda it: write_host(it, game)))
        self.idle: dict[Process, Program] = {}
        """The longest idle first."""
        self.all: WeakSet[Program] = WeakSet()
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
        programs.starter.require_a_way(submission)
        programs.all.add(self)
        self._command: Callable[[], Command] | None = None
        self.code_hash = submission.code_hash()
        self.seconds_to_start = SECONDS_TO_COMPILE if submission.language in WHOLE_KITS else SECONDS_TO_LOAD
        self.has_been_slow = False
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
        try:
            if not self.may_change and self.submission.code_hash() != self.code_hash:
                programs.loop.call_later(0, self._refuse_changed_code)
            self._command = self._command or programs.starter.prepare(self.submission)
            child = programs.children.start(self._command())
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
        # With fewer than one each, every match of a round robin would have to start new ones.
        if len(programs.idle) > max(MOST_IDLE_PROCESSES, min(len(programs.all), LARGEST_WARM_FIELD)):
            programs.stop(next(iter(programs.idle)))

    def stop_idle_processes(self) -> None:
        for process in [process for process, owner in self.programs.idle.items() if owner is self]:
            self.programs.stop(process)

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
