"""The worker's end of a connected player's conversation.

The line alone keeps the deadline and decides whether a move counts. It numbers all that it says, so whichever web
process holds the player can ask for what it missed, and neither a lost bus message nor a new connection costs a move.
"""

import logging
import secrets
from collections import OrderedDict
from collections.abc import Callable, Sequence
from itertools import islice
from typing import Any, NamedTuple

import orjson

from arena.base import bus
from arena.base.calls.line import GAME_FAILURE, OnAnswer
from arena.base.calls.loop import Loop
from arena.play.connected import messages
from arena.play.connected.bus_messages import (
    Answer,
    BrokeLimit,
    Disconnected,
    Listening,
    Resend,
    Resent,
    Stakes,
    StillWaiting,
    ToPlayer,
)
from arena.play.connected.deadlines import Stopwatch
from arena.play.connected.history import History
from games.contract import Message, Move
from games.errors import BadMove
from games.faults import EXCERPT_LENGTH, Failure, FaultKind, Phase
from games.referee import Referee

logger = logging.getLogger(__name__)

# Shared among a player's lines, so that a bot with many matches is not sent all their history at once.
RESENT_AT_ONCE = 1000
FEWEST_RESENT_AT_ONCE = 10
ENDS_KEPT = 2000
SECONDS_FOR_THE_HOLDER = 10
PERSONS_DEADLINE = 120
SECONDS_FOR_A_PERSON_TO_SIT = 300

ANSWERED, TIMED_OUT = 1, 2
ANSWER_TO = {"start": "ready", "move": "move"}


class Request(NamedTuple):
    phase: Phase
    number: int
    message: Message


_lines: dict[str, dict[str, "SocketLine"]] = {}
"""This worker's open lines, by player and key."""
_ends: OrderedDict[str, ToPlayer] = OrderedDict()
"""Of the lines that closed last, for a player that was away just then."""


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
        *,
        in_tournament: bool = False,
    ) -> None:
        self._referee = referee
        self._match_id = match_id
        self._seat = seat
        self._names = names
        self._is_person = bot_id is None
        self._deadline = deadline and (max(deadline, PERSONS_DEADLINE) if self._is_person else deadline)
        self._stakes = int(
            Stakes.TOURNAMENT if in_tournament else Stakes.CASUAL if deadline else Stakes.DEBUG
        )
        self._on_answer = on_answer
        self._player = messages.player_key(bot_id, match_id, seat)
        self._key = secrets.token_hex(4)
        self._history = History()
        self._outcomes = bytearray()
        """By message number: how each request ended."""
        self._request: Request | None = None
        self._stopwatch = Stopwatch(loop, self._probe, self._on_time_up)
        self._connected = self._has_left = False
        self._closed = False
        self.may_stay_open: Callable[[], bool] = lambda: False
        """Asked when a request's time is up. If it says yes, the request is overdue until `end_overdue`."""
        self._overdue, self._allowed = False, 0.0
        self._late_answer: Message | None = None
        if referee.rounds_played:
            self._recall()
        _lines.setdefault(self._player, {})[self._key] = self

    def start(self, briefing: Message) -> bool:
        message = self._compose_start(briefing)
        # As over HTTP, a game whose questions stand alone has no start that a bot could fail.
        if self._referee.game.protocol.stateless and not self._is_person:
            self._record(message)
            return False
        seconds = self._deadline and (SECONDS_FOR_A_PERSON_TO_SIT if self._is_person else self._deadline)
        self._history.append(0, self._open("start", message, seconds))
        return True

    def ask(self, question: Message | None) -> bool:
        if not self._outcomes:
            self._recall()
        keys = {"round": self._referee.rounds_played + 1, "deadline": self._deadline, "question": question}
        self._open("move", self._compose("turn", keys), self._deadline)
        return True

    def tell(self, report: Any) -> bool:
        if self._referee.game.protocol.stateless:
            self._history.keep_only_the_first()
        self._record(self._compose_result(self._referee, report))
        return False

    def end_overdue(self, *, excused: bool) -> None:
        """Gives an overdue request its time again, or has it time out. A late answer counts if it is excused."""
        request, answer = self._request, self._late_answer
        self._overdue, self._late_answer = False, None
        if request is None:
            return
        if not excused:
            self._time_out()
            if answer:
                bus.to_web(ToPlayer(self._player, messages.refusal(answer["id"], "late")))
        elif answer:
            self._conclude(request, ANSWERED, *self._judge(answer), 0)
        else:
            self._stopwatch.start(self._deadline)

    def close(self) -> None:
        if self._closed:
            return
        self._closed, self._request = True, None
        del _lines[self._player][self._key]
        if not _lines[self._player]:
            del _lines[self._player]
        self._stopwatch.stop()
        keys: Message = {"finished": False, "ranks": [], "scores": []}
        try:
            keys = self._outcome()
        except Exception:
            logger.exception("Match %s could not be ranked", self._match_id)
        text = self._send(self._compose("end", keys))
        _ends[self._key] = ToPlayer(self._player, text, self._key, len(self._outcomes) - 1, self._match_id)
        if len(_ends) > ENDS_KEPT:
            _ends.popitem(last=False)

    def _recall(self) -> None:
        """For a line that opens in the middle of a match: the player is told the match again from `start`."""
        now = self._referee
        self._record(self._compose_start(now.rules.briefing(self._seat, self._names)))
        if now.game.protocol.stateless:
            return
        # They are not sent now. The connection notices the gap, and asks for them a part at a time.
        past = Referee(now.game, now.rules.settings, now.rules.seats, now.seed)
        for _ in past.rebuild(now.transcript):
            for seat, report in past.reports():
                if seat == self._seat:
                    text = orjson.dumps(self._compose_result(past, report)).decode()
                    self._history.append(len(self._outcomes) - 1, text)

    def _compose_result(self, referee: Referee, report: Any) -> Message:
        move, scores = referee.state.moves[self._seat], referee.state.scores
        keys = {"round": referee.rounds_played, "move": move, "report": report, "scores": scores}
        return self._compose("result", keys)

    def _outcome(self) -> Message:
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
        return keys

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

    def _send(self, message: Message) -> str:
        text = orjson.dumps(message).decode()
        bus.to_web(
            ToPlayer(self._player, text, self._key, len(self._outcomes) - 1, self._match_id, self._stakes)
        )
        return text

    def _record(self, message: Message) -> None:
        self._history.append(len(self._outcomes) - 1, self._send(message))

    def _open(self, phase: Phase, message: Message, deadline: float | None) -> str:
        self._request = Request(phase, len(self._outcomes) - 1, message)
        self._stopwatch.start(deadline)
        return self._send(message)

    def _conclude(
        self,
        request: Request,
        outcome: int,
        move: Move,
        failure: Failure | None,
        own_seconds: float | None = None,
    ) -> None:
        self._request = None
        self._outcomes[request.number] = outcome
        seconds = self._stopwatch.stop()
        if own_seconds is not None:
            # The lesser of the two, since either process may have been stalled.
            seconds = min(seconds, own_seconds)
        if failure and failure is not GAME_FAILURE:
            failure = failure._replace(sent=orjson.dumps(request.message).decode()[:EXCERPT_LENGTH])
            self._record(self._compose("fault", {"kind": failure.kind, "message": failure.message}))
        self._on_answer(request.phase, seconds, move, failure)

    def on_answer(self, message: Answer) -> None:
        _, _, number, answer, seconds, repeated = message
        self._connected = True
        request = self._request
        if request and request.number == number and answer["type"] in (ANSWER_TO[request.phase], "fail"):
            if self._overdue:
                self._late_answer = self._late_answer or answer
            else:
                self._conclude(request, ANSWERED, *self._judge(answer), seconds)
            return
        outcome = self._outcomes[number] if number < len(self._outcomes) else 0
        # A player that is sent its match again answers `start` again.
        if not repeated and not (number == 0 and answer["type"] == "ready" and outcome != TIMED_OUT):
            reason = {ANSWERED: "duplicate", TIMED_OUT: "late"}.get(outcome, "unasked")
            bus.to_web(ToPlayer(self._player, messages.refusal(answer["id"], reason)))

    def _judge(self, answer: Message) -> tuple[Move, Failure | None]:
        if answer["type"] == "ready":
            return None, None
        if answer["type"] == "fail":
            kind = answer["kind"] if answer.get("kind") in tuple(FaultKind) else FaultKind.NO_MOVE
            words = str(answer.get("message", ""))[:EXCERPT_LENGTH]
            return None, Failure(kind, "The bot reported that it could not answer.", reply=words)
        try:
            move = self._referee.game.protocol.check_move(answer.get("move"))
            return self._referee.legal(self._seat, move), None
        except BadMove as error:
            reply = orjson.dumps(answer).decode()[:EXCERPT_LENGTH]
            return None, Failure(error.kind, str(error), reply=reply)
        except Exception:
            logger.exception("Reading a move of match %s failed", self._match_id)
            return None, GAME_FAILURE

    def on_resend(self, message: Resend) -> None:
        """Sends what followed a message, a part at a time, and last the open request with the time it has left."""
        after = message.after.get(self._key, -1)
        part = max(RESENT_AT_ONCE // len(_lines[self._player]), FEWEST_RESENT_AT_ONCE)
        unsent = self._history.after(after)
        missed, more = list(islice(unsent, part)), any(unsent)
        if not more and (request := self._request) and not self._late_answer:
            missed = [entry for entry in missed if entry[0] != request.number]
            missed.append((request.number, orjson.dumps(self._with_time_left(request)).decode()))
        if self._connected or self._has_left:
            missed = [(number, text.removesuffix("}") + ',"replayed":true}') for number, text in missed]
        self._connected = True
        reached = missed[-1][0] if more else len(self._outcomes) - 1
        used = self._stopwatch.seconds_used if self._request else 0
        bus.to_web(
            Resent(self._player, self._key, self._match_id, self._stakes, after, missed, reached, more, used)
        )

    def _with_time_left(self, request: Request) -> Message:
        if request.phase == "start" or not self._deadline or self._overdue:
            return request.message
        return request.message | {"deadline": round(self._deadline - self._stopwatch.seconds_used, 3)}

    def on_disconnected(self, message: Disconnected) -> None:
        self._connected, self._has_left = False, True

    def on_broke_limit(self, breach: BrokeLimit) -> None:
        if self._request and not self._overdue:
            self._conclude(self._request, ANSWERED, None, Failure(breach.kind, breach.message))

    def _probe(self) -> None:
        assert self._request is not None
        used = self._stopwatch.seconds_used
        bus.to_web(StillWaiting(self._player, self._key, self._request.number, self._stakes, used))

    def on_listening(self, message: Listening) -> None:
        _, _, number, connected, seconds, queued = message
        if self._request is None or number != self._request.number:
            return
        if seconds is not None:
            self._stopwatch.wind_back(seconds, queued)
        # Every web process replies, but the one that holds the player is waited for, unless it seems to have died.
        if connected or not self._connected or self._stopwatch.seconds_without_reply > SECONDS_FOR_THE_HOLDER:
            self._connected = connected
            self._stopwatch.on_reply()

    def _on_time_up(self, seconds: float) -> None:
        self._stopwatch.stop()
        self._allowed, self._overdue = seconds, self.may_stay_open()
        if not self._overdue:
            self._time_out()

    def _time_out(self) -> None:
        assert self._request is not None
        seconds = self._allowed
        if self._connected:
            failure = Failure(FaultKind.TIMEOUT, f"No answer within {seconds:g} s.")
        else:
            failure = Failure(FaultKind.NO_CONNECTION, f"Not connected, and not back within {seconds:g} s.")
        self._conclude(self._request, TIMED_OUT, None, failure)


def _subscribe(kind: type[bus.M], method: Callable[[SocketLine, bus.M], object]) -> None:
    """These messages begin with a player, and then one line's key, or `None` for all the player's lines."""

    def handle(message: Any) -> None:
        if lines := _lines.get(message[0]):
            for key in (message[1],) if message[1] else tuple(lines):
                if line := lines.get(key):
                    method(line, message)

    bus.subscribe(kind, handle)


def _resend_ends(request: Resend) -> None:
    for key, number in request.after.items():
        if (end := _ends.get(key)) and end.player == request.player and end.number > number:
            bus.to_web(end)


bus.subscribe(Resend, _resend_ends)
_subscribe(Answer, SocketLine.on_answer)
_subscribe(Resend, SocketLine.on_resend)
_subscribe(Listening, SocketLine.on_listening)
_subscribe(Disconnected, SocketLine.on_disconnected)
_subscribe(BrokeLimit, SocketLine.on_broke_limit)
