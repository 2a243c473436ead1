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
from arena.features.sandbox.languages import HOSTED, WHOLE_KITS
from arena.features.sandbox.starting import Starter
from arena.features.submissions.submission import Submission
from games.contract import Game
from games.errors import Refusal

CORES = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
MOST_IDLE_PROCESSES = 64
LARGEST_WARM_FIELD = 400
SECONDS_TO_LOAD = 20
SECONDS_TO_COMPILE = 180

host_for = cache(write_host)


class Programs:
    def __init__(self, loop: Loop, run_with: str, lines_shown: int) -> None:
        """`run_with` is as for a `Starter`. Of what each bot prints, `lines_shown` go to standard error."""
        self.loop, self.lines_shown = loop, lines_shown
        self.children = Children()
        self.starter = Starter(run_with, self.children.workspace)
        self.idle: dict[Process, Program] = {}
        """The longest idle first."""
        self.all: WeakSet[Program] = WeakSet()
        self.processes: WeakSet[Process] = WeakSet()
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
        process.on_exit = ignore
        process.stop()

    def close(self) -> None:
        self._waiting_for_a_core.clear()
        for process in list(self.processes):
            self.stop(process)
        self.children.close()


class Program:
    def __init__(self, programs: Programs, game: Game, submission: Submission) -> None:
        """Raises `Refusal` if it needs a sandbox and there is none."""
        self.programs, self.game, self.submission = programs, game, submission
        programs.starter.sandbox_for(is_own=submission.is_own)
        programs.all.add(self)
        self._command: Callable[[], Command] | None = None
        self.code_hash, self.plays_one_match = submission.code_hash(), submission.plays_one_match()
        self.seconds_to_start = SECONDS_TO_COMPILE if submission.language in WHOLE_KITS else SECONDS_TO_LOAD
        self.has_been_slow = False
        self.may_change = False
        """Its file may be saved meanwhile, as its hash is on no record."""
        self._lines_left = programs.lines_shown

    def take_process(self) -> Process:
        programs = self.programs
        for process in self._idle_processes():
            del programs.idle[process]
            if not process.failure:
                return process
        programs.processes.add(process := Process(programs.loop, programs.children, self._show))
        process.start(self._next_command)
        return process

    def give_back(self, process: Process, *, reusable: bool) -> None:
        programs = self.programs
        process.on_message, process.on_exit = ignore, ignore
        if not reusable or process.failure:
            programs.stop(process)
            return
        programs.idle[process] = self
        # With fewer than one each, every match of a round robin would have to start new ones.
        if len(programs.idle) > max(MOST_IDLE_PROCESSES, min(len(programs.all), LARGEST_WARM_FIELD)):
            programs.stop(next(iter(programs.idle)))

    def stop_idle_processes(self) -> None:
        for process in self._idle_processes():
            self.programs.stop(process)

    def _idle_processes(self) -> list[Process]:
        return [process for process, owner in self.programs.idle.items() if owner is self]

    def _next_command(self) -> Command:
        if not self.may_change and self.submission.code_hash() != self.code_hash:
            self.programs.loop.call_later(0, self._refuse_changed_code)
        language = self.submission.language
        host = host_for(language, self.game) if language in HOSTED else ""
        self._command = self._command or self.programs.starter.prepare(self.submission, host)
        return self._command()

    def _refuse_changed_code(self) -> NoReturn:
        raise Refusal(f"The code of {self.submission.name} changed while it was playing. Run this again.")

    def _show(self, lines: list[bytes]) -> None:
        texts = [it[:LONGEST_LINE].decode(errors="replace").expandtabs(4) for it in lines[: self._lines_left]]
        self._lines_left -= len(texts)
        if texts and not self._lines_left:
            texts.append("(The rest of its output is left out.)")
        for text in texts:
            indent = " " * (len(text) - len(text.lstrip(" ")))
            print(f"[{self.submission.name}] {indent}{printable(text)}", file=sys.stderr)
