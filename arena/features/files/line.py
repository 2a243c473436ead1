"""Carries a seat's conversation to a bot's process, and times it by the processor time that it got."""

from typing import Any

from arena.base.calls.line import GAME_FAILURE, Line, OnAnswer
from arena.base.calls.loop import Timer
from arena.features.files.process import Process
from arena.features.files.programs import CORES, Program
from arena.play.connected.conversation import Conversation
from games.contract import Message, Move
from games.faults import Failure, FaultKind, Phase
from games.functions import seed_of_seat

QUICK_SECONDS = 0.02
"""A bot that has always been this quick need not wait for a free core."""
WALL_CLOCK_SLACK = 4
"""A bot that sleeps or waits uses no processor time, so it is charged at least the time that passed over this."""

_thinking: set["FileLine"] = set()


class FileLine(Line):
    """The time that a new process takes to give its first answer is charged to no clock."""

    def __init__(self, program: Program, conversation: Conversation, on_answer: OnAnswer) -> None:
        self._program, self._programs, self._loop = program, program.programs, program.programs.loop
        self._conversation, self._on_answer = conversation, on_answer
        self._deadline = self._allowed = conversation.deadline or program.seconds_to_start
        self._process: Process | None = None
        self._unsent: list[str] = []
        self._asked_at = 0.0
        self._processor_at: float | None = None
        self._slack: float = WALL_CLOCK_SLACK
        self._holds_a_core = self._owes_an_answer = self._closed = False
        self._timer: Timer | None = None

    def start(self, briefing: Message) -> bool:
        conversation = self._conversation
        # Where questions stand alone, the messages leave a program free not to answer `start`.
        optional = conversation.referee.game.protocol.stateless and bool(self._program.submission.command)
        seed = seed_of_seat(conversation.referee.seed, conversation.seat)
        self._unsent.append(conversation.start(briefing, needs_answer=not optional, seed=seed))
        if not optional:
            self._programs.when_a_core_is_free(self._take_core)
        return not optional

    def ask(self, question: Message | None) -> bool:
        self._unsent.append(self._conversation.turn(question))
        if self._program.has_been_slow:
            self._programs.when_a_core_is_free(self._take_core)
        else:
            self._send()
        return True

    def tell(self, report: Any) -> bool:
        """It goes with the next question, in one write."""
        self._unsent.append(self._conversation.result(report))
        return False

    def finish(self, farewell: Message) -> bool:
        self._conversation.farewell = farewell
        return False

    def close(self) -> None:
        if self._closed:
            return
        self._closed, is_busy = True, self._owes_an_answer or self in _thinking
        self._stop_timing()
        if self._timer:
            self._timer.cancel()
        if self._process:
            self._write(self._process, self._conversation.end())
            self._program.give_back(self._process, reusable=not is_busy)

    def _take_core(self) -> None:
        if self._closed:
            self._loop.call_later(0, self._programs.free_a_core)
        else:
            self._holds_a_core = True
            self._send()

    def _send(self) -> None:
        _thinking.add(self)
        self._asked_at, self._slack = self._loop.now, WALL_CLOCK_SLACK
        process = self._process = self._process or self._program.take_process()
        process.on_message, process.on_exit = self._hear, self._give_up
        if failure := process.failure:
            self._loop.call_later(0, lambda: self._give_up(failure))
            return
        is_starting = not process.has_answered and not self._owes_an_answer
        self._allowed = self._deadline + is_starting * self._program.seconds_to_start
        self._processor_at = None if is_starting else process.processor_seconds()
        self._write(process)
        # One timer serves many quick requests: when it fires, it checks whichever is open.
        self._timer = self._timer or self._loop.call_later(self._deadline, self._check_deadline)

    def _write(self, process: Process, *last: str) -> None:
        process.send("\n".join([*self._unsent, *last, ""]).encode())
        self._unsent.clear()

    def _seconds_used(self) -> float:
        passed = self._loop.now - self._asked_at
        if passed < QUICK_SECONDS or self._processor_at is None or self._process is None:
            return passed
        processor = (self._process.processor_seconds() or 0) - self._processor_at
        return min(passed, max(processor, passed / self._slack))

    def _check_deadline(self) -> None:
        self._timer, now = None, self._loop.now
        if self not in _thinking:
            return
        # Bots that were quick until now may all have begun to think at once.
        rivals = sum(now - line._asked_at > QUICK_SECONDS for line in _thinking)
        self._slack = max(self._slack, WALL_CLOCK_SLACK * rivals / CORES)
        if (left := self._allowed - self._seconds_used()) > 0:
            wait = min(max(left, QUICK_SECONDS), self._deadline)
            self._timer = self._loop.call_later(wait, self._check_deadline)
        else:
            self._owes_an_answer = True
            self._give_up(Failure(FaultKind.TIMEOUT, f"No answer within {self._allowed:.3g} s."))

    def _hear(self, answer: Message) -> None:
        question = self._conversation.question
        if (outcome := self._conversation.hear(answer)) and question:
            self._owes_an_answer = False
            self._conclude(question.phase, *outcome)

    def _give_up(self, failure: Failure) -> None:
        if self in _thinking and (question := self._conversation.question):
            self._conclude(question.phase, None, self._conversation.give_up(failure))

    def _conclude(self, phase: Phase, move: Move, failure: Failure | None) -> None:
        seconds = 0 if self._allowed > self._deadline else min(self._seconds_used(), self._deadline)
        self._program.has_been_slow |= seconds > QUICK_SECONDS
        self._stop_timing()
        if failure and failure is not GAME_FAILURE:
            self._unsent.append(self._conversation.fault(failure))
        self._on_answer(phase, seconds, move, failure)

    def _stop_timing(self) -> None:
        _thinking.discard(self)
        if self._holds_a_core:
            self._holds_a_core = False
            self._programs.free_a_core()
