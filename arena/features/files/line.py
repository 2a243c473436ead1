"""A seat's conversation with a bot's process, in the messages of docs/distributed-play.md."""

import hashlib
import logging
import math
import secrets
from collections.abc import Sequence
from typing import Any

import orjson

from arena.base.calls.line import GAME_FAILURE, OnAnswer
from arena.base.calls.loop import Timer
from arena.features.files.process import Process
from arena.features.files.programs import CannotRun, Program
from games.contract import Message, Move
from games.errors import BadMove
from games.faults import EXCERPT_LENGTH, Failure, FaultKind, Phase
from games.referee import Referee

ANSWERS = {"start": ("ready", "fail"), "move": ("move", "fail")}
# A bot this quick need not wait for a core: sharing one cannot make it late. A slow answer counts for thousands more.
QUICK_SECONDS = 0.02
FADING = 0.999


class FileLine:
    """A `Line`. The time that a new process takes to give its first answer is charged to no clock."""

    def __init__(
        self,
        program: Program,
        referee: Referee,
        match_id: int,
        seed: int,
        seat: int,
        names: Sequence[str],
        deadline: float,
        on_answer: OnAnswer,
    ) -> None:
        self._program, self._programs, self._loop = program, program.programs, program.programs.loop
        self._referee, self._match_id, self._seat, self._names = referee, match_id, seat, names
        self._deadline, self._on_answer = deadline, on_answer
        # One-way, so that the bot cannot work out the match's own seed, and from that the dice of others.
        self._seed = int.from_bytes(hashlib.sha256(f"{seed}/{seat}/file".encode()).digest()[:4])
        self._key, self._count = secrets.token_hex(4), 0
        self._process: Process | None = None
        self._unsent: list[bytes] = []
        self._phase: Phase = "start"
        self._request = self._unanswered = ""
        """The ids of the open request, and of the last one sent until that is answered, however late."""
        self._asked_at: float | None = None
        """Set from when the open request is sent."""
        self._due = math.inf
        self._is_starting = self._needs_a_core = self._closed = False
        self._timer: Timer | None = None

    def start(self, briefing: Message) -> bool:
        keys = {
            "game": self._referee.game.slug,
            "seat": self._seat,
            "players": self._names,
            "seed": self._seed,
        }
        request = self._queue("start", keys | {"deadline": self._deadline, "briefing": briefing})
        # Where questions stand alone, the messages leave a program free not to answer `start`.
        if self._referee.game.protocol.stateless and self._program.submission.command:
            return False
        return self._open("start", request)

    def ask(self, question: Message | None) -> bool:
        keys = {"round": self._referee.rounds_played + 1, "deadline": self._deadline, "question": question}
        return self._open("move", self._queue("turn", keys))

    def tell(self, report: Any) -> bool:
        """It goes with the next question, in one write."""
        state = self._referee.state
        move = state.moves[self._seat]
        self._queue(
            "result",
            {"round": self._referee.rounds_played, "move": move, "report": report, "scores": state.scores},
        )
        return False

    def close(self) -> None:
        if self._closed:
            return
        self._closed, self._request = True, ""
        if self._timer:
            self._timer.cancel()
        if self._process:
            referee = self._referee
            self._queue(
                "end", {"finished": referee.over, "ranks": referee.ranks(), "scores": referee.state.scores}
            )
            self._process.send(b"".join(self._unsent))
            self._program.give_back(self._process, reusable=not self._unanswered)
        if self._asked_at is not None and self._needs_a_core:
            self._programs.free_a_core()

    def _queue(self, type_: str, keys: Message) -> str:
        message_id = f"{self._key}.{self._count}"
        self._count += 1
        message = {"type": type_, "id": message_id, "match": self._match_id, **keys}
        self._unsent.append(orjson.dumps(message, option=orjson.OPT_APPEND_NEWLINE))
        return message_id

    def _open(self, phase: Phase, request: str) -> bool:
        self._phase, self._request = phase, request
        self._needs_a_core = phase == "start" or self._program.slowest_lately > QUICK_SECONDS
        if self._needs_a_core:
            self._programs.when_a_core_is_free(self._send)
        else:
            self._send()
        return True

    def _send(self) -> None:
        if self._closed:
            self._loop.call_later(0, self._programs.free_a_core)
            return
        self._asked_at = self._loop.now
        try:
            process = self._process or self._take_process()
        except CannotRun as error:
            self._fail_soon(
                Failure(FaultKind.NO_CONNECTION, "The program could not be started.", reply=str(error))
            )
            return
        if process.why_ended:
            self._fail_soon(self._ended(process))
            return
        process.send(b"".join(self._unsent))
        self._unsent.clear()
        self._is_starting = not process.has_answered and not self._unanswered
        self._unanswered = self._request
        due = self._asked_at + self._deadline + self._is_starting * self._program.seconds_to_start
        # One timer serves many quick requests: when it rings it looks at whichever is open.
        if self._timer and due < self._due:
            self._timer.cancel()
            self._timer = None
        self._due = due
        self._timer = self._timer or self._loop.call_later(due - self._asked_at, self._ring)

    def _take_process(self) -> Process:
        process = self._process = self._program.take_process()
        process.on_message = self._hear
        process.on_exit = lambda why: self._fail(self._ended(process))
        return process

    def _hear(self, answer: Message) -> None:
        awaited = self._unanswered
        if awaited and answer.get("id") == awaited and answer["type"] in ANSWERS[self._phase]:
            self._unanswered = ""
            if awaited == self._request:
                self._conclude(*self._judge(answer))

    def _judge(self, answer: Message) -> tuple[Move, Failure | None]:
        if answer["type"] == "ready":
            return None, None
        if answer["type"] == "fail":
            words = str(answer.get("message", ""))[:EXCERPT_LENGTH]
            return None, Failure(FaultKind.NO_MOVE, "The bot's code failed.", reply=words)
        try:
            return self._referee.game.protocol.check_move(answer.get("move")), None
        except BadMove as error:
            return None, Failure(error.kind, str(error), reply=repr(answer.get("move"))[:EXCERPT_LENGTH])
        except Exception:
            logging.getLogger(__name__).exception("A game could not read a move")
            return None, GAME_FAILURE

    def _ring(self) -> None:
        self._timer = None
        if self._asked_at is None:
            return
        if self._loop.now < self._due:
            self._timer = self._loop.call_later(self._due - self._loop.now, self._ring)
        else:
            self._conclude(
                None, Failure(FaultKind.TIMEOUT, f"No answer within {self._due - self._asked_at:.3g} s.")
            )

    def _ended(self, process: Process) -> Failure:
        return Failure(
            FaultKind.CONNECTION_LOST, process.why_ended, reply=process.last_words[:EXCERPT_LENGTH]
        )

    def _fail_soon(self, failure: Failure) -> None:
        self._due = math.inf
        self._loop.call_later(0, lambda: self._fail(failure))

    def _fail(self, failure: Failure) -> None:
        if self._asked_at is not None and not self._closed:
            self._conclude(None, failure)

    def _conclude(self, move: Move, failure: Failure | None) -> None:
        assert self._asked_at is not None
        seconds = 0 if self._is_starting else min(self._loop.now - self._asked_at, self._deadline)
        self._asked_at, self._request = None, ""
        self._program.slowest_lately = max(seconds, self._program.slowest_lately * FADING)
        if self._needs_a_core:
            self._programs.free_a_core()
        if failure:
            self._queue("fault", {"kind": failure.kind})
        self._on_answer(self._phase, seconds, move, failure)
