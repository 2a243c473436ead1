"""The loop on which one command tries programs and keeps them playing, while threads wait on the network for it."""

import queue
import socket
import threading
from collections.abc import Callable, Iterable
from contextlib import ExitStack, closing, suppress
from typing import Any, TypeVar

from arena.base.calls.loop import Loop
from arena.base.names import printable
from arena.features.files.programs import Program, Programs
from arena.features.files.trial import Trial
from arena.features.submissions.submission import Submission
from games.contract import Game

T = TypeVar("T")


class HostingLoop(ExitStack):
    def __init__(self, run_with: str, lines_shown: int) -> None:
        super().__init__()
        self.trials: dict[Trial, Callable[[Trial], object]] = {}
        """Those under way, each with what to do once it is over."""
        self._loop = self.enter_context(closing(Loop()))
        self.programs = self.enter_context(closing(Programs(self._loop, run_with, lines_shown)))
        self._arrived: queue.SimpleQueue[tuple[Callable[[Any], object], object]] = queue.SimpleQueue()
        self._wake_reader, self._wake_writer = map(self.enter_context, socket.socketpair())
        self._loop.watch(self._wake_reader, self._take_arrivals)

    def follow(self, items: Iterable[T], take: Callable[[T], object]) -> None:
        """Waits for each item in a thread, and takes it on the loop. An exception ends the command."""

        def wait_for_each() -> None:
            try:
                for item in items:
                    self._post(take, item)
            except Exception as error:
                self._post(take, error)

        threading.Thread(target=wait_for_each, daemon=True).start()

    def try_out(self, game: Game, code: Submission, moves: int, then: Callable[[Trial], object]) -> None:
        self.trials[Trial(Program(self.programs, game, code), game.read_settings({}), moves)] = then

    def run_until(self, done: Callable[[], object]) -> None:
        while not done():
            self._loop.turn(0.1)
            for trial in [trial for trial in self.trials if trial.match.over]:
                # What it remembers of the trial must not reach its matches, and it may never play one.
                trial.program.stop_idle_processes()
                self.trials.pop(trial)(trial)

    def _post(self, take: Callable[[T], object], item: T | Exception) -> None:
        self._arrived.put((take, item))
        with suppress(OSError):
            self._wake_writer.send(b"!")

    def _take_arrivals(self) -> None:
        for _ in self._wake_reader.recv(4096):
            take, item = self._arrived.get()
            if isinstance(item, Exception):
                raise item
            take(item)


def say(name: str, words: str) -> None:
    print(f"[{name}] {printable(words)}\n", end="", flush=True)
