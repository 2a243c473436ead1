"""The worker's end of a connected player's conversation.

The line alone keeps the deadline and decides whether a move counts. It numbers all that it says, so whichever web
process holds the player can ask for what it missed, and neither a lost bus message nor a new connection costs a move.

To the web processes: `said`, `replay`, `verdict` and `nudge`. From them, under the player's own key: `answer`,
`resume`, `echo`, `gone` and `breach`.
"""

import secrets
from bisect import bisect_right
from collections.abc import Callable, Sequence
from operator import itemgetter
from typing import Any, NamedTuple

import orjson

from arena.base import bus
from arena.base.calls.line import OnAnswer
from arena.base.calls.loop import Loop
from arena.play.connected import messages
from arena.play.connected.deadlines import Stopwatch
from games.contract import Message, Move
from games.errors import BadMove
from games.faults import EXCERPT_LENGTH, Failure, FaultKind, Phase
from games.referee import Referee

FLOOD = "flood"
REPLAYED_AT_ONCE = 500
SECONDS_FOR_THE_HOLDER = 10
PERSONS_DEADLINE = 120
SECONDS_FOR_A_PERSON_TO_SIT = 300

ANSWERED, TIMED_OUT = 1, 2
ANSWER_TO = {"start": "ready", "move": "move"}


class Request(NamedTuple):
    phase: Phase
    number: int
    message: Message


class MessageBatch:
    """What all lines say while one answer is handled goes in one bus message: a whole round wakes the web once."""

    def __init__(self) -> None:
        self._held: list[tuple[str, str, int, str, str]] | None = None

    def say(self, *said: Any) -> None:
        if self._held is None:
            bus.to_web("said", [said])
        else:
            self._held.append(said)

    def __enter__(self) -> None:
        self._held = []

    def __exit__(self, *error: object) -> None:
        held, self._held = self._held, None
        if held:
            bus.to_web("said", held)


_batch = MessageBatch()


class SocketLine:
    """A `Line`. `bot_id` is `None` for a person, and `deadline` for a debug match."""

    def __init__(
        self,
        loop: Loop,
        referee: Referee,
        match_id: int,
        seat: int,
        names: Sequence[str],
        bot_id: int | None,
        deadline: float | None,
        on_answer: OnAnswer,
    ) -> None:
        self._referee = referee
        self._match_id = match_id
        self._seat = seat
        self._names = names
        self._is_person = bot_id is None
        self._deadline = deadline and (max(deadline, PERSONS_DEADLINE) if self._is_person else deadline)
        self._on_answer = on_answer
        self._player = messages.player_key(bot_id, match_id, seat)
        self._key = secrets.token_hex(4)
        self._history: list[tuple[int, str]] = []
        self._outcomes = bytearray()
        """By message number: how each request ended."""
        self._request: Request | None = None
        self._stopwatch = Stopwatch(loop, self._nudge, self._time_out)
        self._connected = self._has_left = False
        self._closed = False
        self._handlers: dict[str, Callable[..., None]] = {
            "answer": self._answer,
            "resume": self._resume,
            "echo": self._echo,
            "gone": self._gone,
            "breach": self._breach,
        }
        bus.subscribe(self._player, self._hear)

    def start(self, briefing: Message) -> bool:
        message = self._compose_start(briefing)
        # As over HTTP, a game whose questions stand alone has no start that a bot could fail.
        if self._referee.game.protocol.stateless and not self._is_person:
            self._record(message)
            return False
        seconds = self._deadline and (SECONDS_FOR_A_PERSON_TO_SIT if self._is_person else self._deadline)
        self._history.append((0, self._open("start", message, seconds)))
        return True

    def ask(self, question: Message | None) -> bool:
        if not self._outcomes:
            # A stepped war has new lines for each battle, and to the player each begins with `start`.
            self._record(self._compose_start(self._referee.rules.briefing(self._seat, self._names)))
        keys = {"round": self._referee.rounds_played + 1, "deadline": self._deadline, "question": question}
        self._open("move", self._compose("turn", keys), self._deadline)
        return True

    def tell(self, report: Any) -> bool:
        referee = self._referee
        if referee.game.protocol.stateless:
            del self._history[1:]
        move, scores = referee.state.moves[self._seat], referee.state.scores
        keys = {"round": referee.rounds_played, "move": move, "report": report, "scores": scores}
        self._record(self._compose("result", keys))
        return False

    def close(self) -> None:
        if self._closed:
            return
        self._closed, self._request = True, None
        bus.unsubscribe(self._player, self._hear)
        self._stopwatch.stop()
        referee = self._referee
        ranks, scores = referee.ranks(), referee.state.scores
        keys = {"finished": referee.over, "ranks": ranks, "scores": scores}
        if referee.over:
            rank = ranks[self._seat]
            outcome = "won" if rank == 1 == ranks.count(1) else "drew" if rank == 1 else "lost"
            against = self._names[1 - self._seat] if len(ranks) == 2 else f"{len(ranks) - 1} others"
            keys["message"] = (
                f"Match {self._match_id}: you {outcome} against {against} "
                f"(rank {rank}, {referee.game.score_name}: {scores[self._seat]})."
            )
        self._say(self._compose("end", keys))

    def _compose(self, type_: str, keys: Message) -> Message:
        self._outcomes.append(0)
        return {
            "type": type_,
            "id": f"{self._key}.{len(self._outcomes) - 1}",
            "match": self._match_id,
            **keys,
        }

    def _compose_start(self, briefing: Message) -> Message:
        keys = {"game": self._referee.game.slug, "seat": self._seat, "players": self._names}
        return self._compose("start", keys | {"deadline": self._deadline, "briefing": briefing})

    def _say(self, message: Message) -> str:
        text = orjson.dumps(message).decode()
        _batch.say(self._player, self._key, len(self._outcomes) - 1, message["type"], text)
        return text

    def _record(self, message: Message) -> None:
        self._history.append((len(self._outcomes) - 1, self._say(message)))

    def _open(self, phase: Phase, message: Message, deadline: float | None) -> str:
        self._request = Request(phase, len(self._outcomes) - 1, message)
        self._stopwatch.start(deadline)
        return self._say(message)

    def _conclude(self, request: Request, outcome: int, move: Move, failure: Failure | None) -> None:
        self._request = None
        self._outcomes[request.number] = outcome
        seconds = self._stopwatch.stop()
        if failure:
            failure = failure._replace(sent=orjson.dumps(request.message).decode()[:EXCERPT_LENGTH])
            self._record(self._compose("fault", {"kind": failure.kind, "message": failure.message}))
        self._on_answer(request.phase, seconds, move, failure)

    def _hear(self, news: list[Any]) -> None:
        if not self._closed:
            self._handlers[news[0]](*news[1:])

    def _answer(self, key: str, number: int, answer: Message, repeated: bool) -> None:
        if key != self._key:
            return
        self._connected = True
        request = self._request
        if request and request.number == number and answer["type"] in (ANSWER_TO[request.phase], "fail"):
            with _batch:
                self._conclude(request, ANSWERED, *self._judge(answer))
            return
        outcome = self._outcomes[number] if number < len(self._outcomes) else 0
        # A player that is sent its match again answers `start` again.
        if not repeated and not (number == 0 and answer["type"] == "ready" and outcome != TIMED_OUT):
            reason = {ANSWERED: "duplicate", TIMED_OUT: "late"}.get(outcome, "unasked")
            bus.to_web("verdict", (self._player, messages.refusal(answer["id"], reason)))

    def _judge(self, answer: Message) -> tuple[Move, Failure | None]:
        if answer["type"] == "ready":
            return None, None
        if answer["type"] == "fail":
            kind = answer["kind"] if answer.get("kind") in tuple(FaultKind) else FaultKind.NO_MOVE
            words = str(answer.get("message", ""))[:EXCERPT_LENGTH]
            return None, Failure(kind, "The bot reported that it could not answer.", reply=words)
        try:
            return self._referee.game.protocol.check_move(answer.get("move")), None
        except BadMove as error:
            reply = orjson.dumps(answer).decode()[:EXCERPT_LENGTH]
            return None, Failure(FaultKind.NO_MOVE, str(error), reply=reply)

    def _resume(self, tag: str, key: str | None, number: int) -> None:
        """Sends what followed a message, a part at a time, and last the open request with the time it has left."""
        first = bisect_right(self._history, number, key=itemgetter(0)) if key == self._key else 0
        missed = self._history[first : first + REPLAYED_AT_ONCE]
        more = first + REPLAYED_AT_ONCE < len(self._history)
        if not more and (request := self._request):
            missed = [entry for entry in missed if entry[0] != request.number]
            missed.append((request.number, orjson.dumps(self._as_it_stands(request)).decode()))
        if self._connected or self._has_left:
            missed = [(number, text.removesuffix("}") + ',"replayed":true}') for number, text in missed]
        self._connected = True
        reached = missed[-1][0] if more else len(self._outcomes) - 1
        bus.to_web("replay", (self._player, tag, self._key, missed, reached, more))

    def _as_it_stands(self, request: Request) -> Message:
        if request.phase == "start" or not self._deadline:
            return request.message
        return request.message | {"deadline": round(self._stopwatch.seconds_left, 3)}

    def _gone(self) -> None:
        self._connected, self._has_left = False, True

    def _breach(self, kind: str, message: str) -> None:
        if self._request:
            self._conclude(self._request, ANSWERED, None, Failure(kind, message))

    def _nudge(self) -> None:
        assert self._request is not None
        bus.to_web("nudge", (self._player, self._key, self._request.number))

    def _echo(self, key: str, number: int, connected: bool) -> None:
        if self._request is None or (key, number) != (self._key, self._request.number):
            return
        # Every web process echoes, but the one that holds the player is waited for, unless it seems to have died.
        if connected or not self._connected or self._stopwatch.seconds_without_echo > SECONDS_FOR_THE_HOLDER:
            self._connected = connected
            self._stopwatch.echo()

    def _time_out(self, seconds: float) -> None:
        assert self._request is not None
        if self._connected:
            failure = Failure(FaultKind.TIMEOUT, f"No answer within {seconds:g} s.")
        else:
            failure = Failure(FaultKind.NO_CONNECTION, f"Not connected, and not back within {seconds:g} s.")
        self._conclude(self._request, TIMED_OUT, None, failure)
