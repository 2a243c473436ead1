"""The worker's end of a connected player's conversation: it carries the messages over the bus.

It keeps all that it has said, so whichever web process holds the player can ask for what was missed. That process
also times the answers, since it alone sees all the player's matches.
"""

from collections import OrderedDict
from itertools import islice
from typing import Any

from arena.base import bus
from arena.base.calls.line import GAME_FAILURE, Line, OnAnswer
from arena.play.connected.bus_messages import Answers, Ended, OpenLine, OpenLines, Resend, Said
from arena.play.connected.conversation import Conversation
from arena.play.connected.history import History
from games.contract import Message
from games.faults import Failure

# Shared among a player's lines, so that a bot with many matches is not sent all their history at once.
RESENT_AT_ONCE = 1000
FEWEST_RESENT_AT_ONCE = 10
ENDS_KEPT = 2000
PERSONS_DEADLINE = 120
SECONDS_FOR_A_PERSON_TO_SIT = 300

_lines: dict[str, dict[str, "SocketLine"]] = {}
"""This worker's open lines, by player and key."""
_ends: OrderedDict[str, Ended] = OrderedDict()
"""Of the lines that closed last, for a player that was away just then."""


class SocketLine(Line):
    def __init__(
        self, conversation: Conversation, player: str, on_answer: OnAnswer, *, scored: bool = False
    ) -> None:
        """`player` is from `messages.player_key`."""
        self._conversation, self._player, self._on_answer = conversation, player, on_answer
        self._heading = player, conversation.key, conversation.match_id, scored
        self._is_person = player.startswith("seat:")
        self._is_stateless = conversation.referee.game.protocol.stateless
        self._history = History()
        self._unsent: list[str] = []
        self._sent = -1
        self._has_answered = False
        _lines.setdefault(player, {})[conversation.key] = self

    def start(self, briefing: Message) -> bool:
        # As over HTTP, a game whose questions stand alone has no start that a bot could fail.
        needs_answer = self._is_person or not self._is_stateless
        text = self._conversation.start(briefing, needs_answer=needs_answer)
        self._history.append(0, text)
        if not needs_answer:
            self._unsent.append(text)
        self._send()
        return needs_answer

    def ask(self, question: Message | None) -> bool:
        if self._conversation.number < 0:
            self._recall()
        self._conversation.turn(question)
        self._send()
        return True

    def tell(self, report: Any) -> bool:
        if self._conversation.number < 0:
            self._recall()
            if not self._is_stateless:
                return False
        if self._is_stateless:
            self._history.keep_only_the_first()
        self._record(self._conversation.result(report))
        return False

    def finish(self, farewell: Message) -> bool:
        self._conversation.farewell = farewell
        return False

    def flush(self) -> None:
        if self._unsent:
            self._send()

    def cancel(self) -> int:
        """The player's queue remembers the request, so nothing is gained by waiting for it here."""
        was_open, self._conversation.question = bool(self._conversation.question), None
        return was_open

    def close(self) -> None:
        player, key, match_id, _ = self._heading
        if _lines.get(player, {}).pop(key, None):
            if not _lines[player]:
                del _lines[player]
            self.flush()
            _ends[key] = Ended(player, key, match_id, self._conversation.end())
            bus.to_web(_ends[key])
            if len(_ends) > ENDS_KEPT:
                _ends.popitem(last=False)

    def on_answer(self, message: Message, seconds: float) -> None:
        conversation, question = self._conversation, self._conversation.question
        if message["type"] != "fault":
            outcome = conversation.hear(message)
        elif question and message["id"] == f"{conversation.key}.{question.number}":
            outcome = None, conversation.give_up(Failure(message["kind"], message["message"]))
        else:
            return
        if outcome and question:
            self._has_answered, (move, failure) = True, outcome
            if failure and failure is not GAME_FAILURE:
                self._record(conversation.fault(failure))
                self._send()
            self._on_answer(question.phase, min(seconds, conversation.deadline or seconds), move, failure)

    def resend(self, after: int, *, seen: bool) -> None:
        """Sends what followed a message, a part at a time, and last the open request."""
        self.flush()
        question = self._conversation.question
        unsent = (
            entry for entry in self._history.after(after) if not question or entry[0] != question.number
        )
        missed = list(islice(unsent, max(RESENT_AT_ONCE // len(_lines[self._player]), FEWEST_RESENT_AT_ONCE)))
        texts, more = [text for _, text in missed], any(unsent)
        texts.append(question.text if question and not more else "")
        if seen or self._has_answered:
            texts = [text and text.removesuffix("}") + ',"replayed":true}' for text in texts]
        number, request = missed[-1][0] if more else self._sent, texts.pop()
        terms = self._deadline(), self.allowance
        bus.to_web(Said(*self._heading, after, number, "\n".join(texts), request, *terms, more))

    def summary(self) -> OpenLine:
        return *self._heading, self._sent, self._conversation.question is not None

    def _recall(self) -> None:
        """These are not sent now. The web process notices the gap, and asks for them a part at a time."""
        for text in self._conversation.recall():
            self._history.append(self._conversation.number, text)
        self._sent = self._conversation.number

    def _record(self, text: str) -> None:
        self._history.append(self._conversation.number, text)
        self._unsent.append(text)

    def _deadline(self) -> float | None:
        conversation = self._conversation
        sitting_down = self._is_person and not conversation.number and conversation.deadline
        return SECONDS_FOR_A_PERSON_TO_SIT if sitting_down else conversation.deadline

    def _send(self) -> None:
        question, after, self._sent = self._conversation.question, self._sent, self._conversation.number
        text, self._unsent, request = "\n".join(self._unsent), [], question.text if question else ""
        bus.to_web(Said(*self._heading, after, self._sent, text, request, self._deadline(), self.allowance))


def announce_open_lines() -> None:
    """A worker calls it once a second."""
    if _lines:
        bus.to_web(OpenLines([it.summary() for lines in _lines.values() for it in lines.values()]))


def _on_answers(news: Answers) -> None:
    lines = _lines.get(news.player, {})
    for key, message, seconds in news.answers:
        if line := lines.get(key):
            line.round_trip = news.round_trip
            line.on_answer(message, seconds)


def _on_resend(request: Resend) -> None:
    for key, line in _lines.get(request.player, {}).items():
        if request.lines is None or key in request.lines:
            line.resend(request.after.get(key, -1), seen=key in request.seen)
    for key in request.after:
        if (end := _ends.get(key)) and end.player == request.player:
            bus.to_web(end)


bus.subscribe(Answers, _on_answers)
bus.subscribe(Resend, _on_resend)
