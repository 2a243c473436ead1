"""The loop on which one command tries programs and keeps them playing, while threads wait on the network for it."""

import queue
import socket
import threading
import time
from collections.abc import Callable
from contextlib import ExitStack, closing, suppress
from functools import partial
from typing import NoReturn

from arena.base.calls.loop import Loop
from arena.base.names import printable
from arena.features.files.programs import Programs
from arena.features.files.trial import Trial
from arena.features.submissions.submission import Submission
from games.contract import Game

SECONDS_BETWEEN_LOOKS = 1
LONGEST_WAIT = 0.1


class Keeper(ExitStack):
    def __init__(self, run_with: str, lines_shown: int) -> None:
        super().__init__()
        self.trials: dict[Trial, Callable[[Trial], object]] = {}
        """Those under way, each with what to do once it is over."""
        self._run_with, self._lines_shown = run_with, lines_shown
        self._loop = self.enter_context(closing(Loop()))
        self._programs: dict[Game, Programs] = {}
        self._actions: queue.SimpleQueue[Callable[[], object]] = queue.SimpleQueue()
        self._wake_reader, self._wake_writer = map(self.enter_context, socket.socketpair())
        self._loop.watch(self._wake_reader, self._run_actions)

    def post(self, action: Callable[[], object]) -> None:
        """Has the loop do it. Any thread may call this."""
        self._actions.put(action)
        with suppress(OSError):
            self._wake_writer.send(b"!")

    def keep_looking(self, look: Callable[[], object]) -> None:
        """Calls it in a thread of its own, again and again. An exception from it ends the command."""

        def repeat() -> None:
            try:
                while True:
                    look()
                    time.sleep(SECONDS_BETWEEN_LOOKS)
            except Exception as error:
                self.post(partial(_raise, error))

        threading.Thread(target=repeat, daemon=True).start()

    def programs_for(self, game: Game) -> Programs:
        if game not in self._programs:
            programs = Programs(self._loop, game, self._run_with, self._lines_shown)
            self._programs[game] = self.enter_context(closing(programs))
        return self._programs[game]

    def try_out(
        self, game: Game, submission: Submission, moves: int, then: Callable[[Trial], object]
    ) -> None:
        self.trials[Trial(self.programs_for(game), submission, game.read_settings({}), moves)] = then

    def turn(self) -> None:
        self._loop.turn(LONGEST_WAIT)
        for trial in [trial for trial in self.trials if trial.over]:
            if not trial.submission.problem:
                # What it remembers of the trial must not reach its matches, and it may never play one.
                trial.program.stop_idle_processes()
            self.trials.pop(trial)(trial)

    def _run_actions(self) -> None:
        for _ in self._wake_reader.recv(4096):
            self._actions.get()()


def say(name: str, words: str) -> None:
    print(f"[{name}] {printable(words)}\n", end="", flush=True)


def _raise(error: Exception) -> NoReturn:
    raise error
