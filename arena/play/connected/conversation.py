"""One seat's conversation in the messages of docs/distributed-play.md. It does no I/O and reads no clock.

It writes each message as a line of text, and judges the answers. Whether they travel over a websocket, by polling or
through a file's standard streams is up to the `Line` that uses it.
"""

import logging
import secrets
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import orjson

from arena.base.calls.line import GAME_FAILURE
from games.contract import Message, Move
from games.errors import BadMove
from games.faults import EXCERPT_LENGTH, Failure, FaultKind, Phase
from games.referee import Referee
from games.transcript import PRINTED_A_MATCH, PRINTED_A_ROUND, Printed

logger = logging.getLogger(__name__)

ANSWERS = {"start": ("ready", "fail"), "move": ("move", "fail")}
FAILED = "The bot reported that it could not answer."


class Question(NamedTuple):
    """A `start` or `turn` that awaits its answer."""

    phase: Phase
    number: int
    round: int
    text: str


class Conversation:
    def __init__(
        self, referee: Referee, match_id: int, seat: int, names: Sequence[str], deadline: float | None
    ) -> None:
        self.referee, self.match_id, self.deadline = referee, match_id, deadline
        self.key = secrets.token_hex(4)
        self.number = -1
        """Of the last message. A message's id is `key.number`."""
        self.question: Question | None = None
        self.farewell: Message | None = None
        self.seat, self._names = seat, names
        self._timed_out: dict[str, int] = {}
        """By id, the rounds whose answer may still come, too late, with what the bot printed."""
        self._printed: list[Printed] = []
        earlier = sum(len(it.text) for it in referee.transcript.printed if it.seat == seat)
        self._room_to_print = PRINTED_A_MATCH - earlier

    def start(self, briefing: Message, *, needs_answer: bool, **keys: object) -> str:
        game = self.referee.game.slug
        keys = {"game": game, "seat": self.seat, "players": self._names, "deadline": self.deadline, **keys}
        text = self._write("start", keys | {"briefing": briefing})
        self.question = Question("start", self.number, 0, text) if needs_answer else None
        return text

    def turn(self, question: Message | None) -> str:
        number = len(self.referee.transcript.moves) + 1
        text = self._write("turn", {"round": number, "deadline": self.deadline, "question": question})
        self.question = Question("move", self.number, number, text)
        return text

    def result(self, report: Any) -> str:
        if self._printed:
            self._keep_printed()
        return self._result(self.referee, report)

    def recall(self) -> Iterator[str]:
        """For a conversation that begins in the middle of a match: `start`, and every `result` so far."""
        now = self.referee
        yield self.start(now.rules.briefing(self.seat, self._names), needs_answer=False)
        if not now.game.protocol.stateless:
            past = Referee(now.game, now.rules.settings, now.rules.seats, now.seed)
            for _ in past.rebuild(now.transcript):
                yield from (
                    self._result(past, report) for seat, report in past.reports() if seat == self.seat
                )

    def end(self) -> str:
        self.question = None
        self._keep_printed()
        keys: Message = {"finished": False, "ranks": [], "scores": []}
        try:
            keys = self._outcome()
        except Exception:
            logger.exception("Match %s could not be ranked", self.match_id)
        return self._write("end", keys | ({"farewell": self.farewell} if self.farewell else {}))

    def hear(self, answer: Message) -> tuple[Move, Failure | None] | None:
        """The move or failure, if this answers the open question. After a failure, send `fault`."""
        question = self.question
        if not question or answer.get("id") != f"{self.key}.{question.number}":
            if (late := self._timed_out.pop(str(answer.get("id")), None)) is not None:
                self._note_printed(late, f"{answer.get('printed', '')}{answer.get('message', '')}")
            return None
        if answer["type"] not in ANSWERS[question.phase]:
            return None
        if "printed" in answer:
            self._note_printed(question.round, str(answer["printed"]))
        move, failure = self._judge(answer)
        self.question = None
        if failure and failure is not GAME_FAILURE:
            failure = failure._replace(sent=question.text[:EXCERPT_LENGTH])
        return move, failure

    def give_up(self, failure: Failure) -> Failure:
        """Closes the open question without an answer."""
        assert self.question is not None
        question, self.question = self.question, None
        self._timed_out[f"{self.key}.{question.number}"] = question.round
        return failure._replace(sent=question.text[:EXCERPT_LENGTH])

    def fault(self, failure: Failure) -> str:
        """Only the bot itself reads this, so it may quote the move."""
        wrong_move = failure.kind in (FaultKind.NO_MOVE, FaultKind.ILLEGAL_MOVE) and failure.message != FAILED
        words = f"Your bot answered {failure.reply}. {failure.message}" if wrong_move else failure.message
        return self._write("fault", {"kind": failure.kind, "message": words})

    def _judge(self, answer: Message) -> tuple[Move, Failure | None]:
        try:
            if answer["type"] == "move":
                return self.referee.legal(
                    self.seat, self.referee.game.protocol.check_move(answer.get("move"))
                ), None
        except BadMove as error:
            reply = orjson.dumps(answer.get("move")).decode()[:EXCERPT_LENGTH]
            return None, Failure(error.kind, str(error), reply=reply)
        except Exception:
            logger.exception("Reading a move of match %s failed", self.match_id)
            return None, GAME_FAILURE
        if answer["type"] == "ready":
            return None, None
        kind = answer["kind"] if answer.get("kind") in tuple(FaultKind) else FaultKind.NO_MOVE
        return None, Failure(kind, FAILED, reply=str(answer.get("message", ""))[:EXCERPT_LENGTH])

    def _note_printed(self, number: int, text: str) -> None:
        if text := text[-PRINTED_A_ROUND:][: self._room_to_print]:
            self._room_to_print -= len(text)
            self._printed.append(Printed(number, self.seat, text))

    def _keep_printed(self) -> None:
        """Not until the round is scored, since a crash has it played again."""
        self.referee.transcript.printed += self._printed
        self._printed = []

    def _result(self, referee: Referee, report: Any) -> str:
        state, number = referee.state, len(referee.transcript.moves)
        keys = {"round": number, "move": state.moves[self.seat], "report": report, "scores": state.scores}
        return self._write("result", keys)

    def _outcome(self) -> Message:
        referee = self.referee
        ranks, scores = referee.ranks(), referee.state.scores
        keys = {"finished": referee.over, "ranks": ranks, "scores": scores}
        if referee.over:
            rank = ranks[self.seat]
            outcome = "won" if rank == 1 == ranks.count(1) else "drew" if rank == 1 else "lost"
            against = self._names[1 - self.seat] if len(ranks) == 2 else f"{len(ranks) - 1} others"
            keys["message"] = (
                f"Match {self.match_id}: you {outcome} against {against} "
                f"(rank {rank}, {referee.game.score_name}: {scores[self.seat]})."
            )
        return keys

    def _write(self, type_: str, keys: Message) -> str:
        self.number += 1
        message = {"type": type_, "id": f"{self.key}.{self.number}", "match": self.match_id, **keys}
        return orjson.dumps(message).decode()
