"""Plays an unchanged HTTP bot over the arena's websocket. No call reaches the bot twice, whatever is sent again."""

from collections.abc import Iterable
from functools import partial

from arena.base.addresses import Address
from arena.base.calls.http import HttpLine
from arena.base.calls.line import CallKind
from arena.base.calls.loop import Loop
from arena.features.hosting.client import Client, fail_message
from arena.features.hosting.loop import say
from games.contract import Message, Move
from games.faults import Failure, FaultKind
from games.registry import get_game

PERHAPS_ASKED = "The relay was restarted, and the bot may have been asked this already."


class Relay:
    def __init__(self, arena_url: str, tokens: Iterable[str], bot: Address) -> None:
        self._client = Client(arena_url, tokens, partial(say, "relay"))
        self._bot, self._loop = bot, Loop()
        self._line: HttpLine | None = None
        self._outcome: tuple[Move, Failure | None] | None = None
        self._fresh_connections = False
        self._after: str | None = None
        self._last_reply: Message = {}
        self._asked_round = 0
        self._has_no_questions = False
        """The game asks every seat in every round, with no question."""
        self._inherited = False
        """An earlier run of the relay began this match, and may have passed on whatever is resent."""

    def run(self) -> None:
        """Until it is interrupted. Raises `Refusal`."""
        for batch in self._client.listen(lambda: {"after": self._after}):
            for reply in filter(None, map(self._handle, batch)):
                self._client.send(reply)

    def _handle(self, message: Message) -> Message | None:
        if message["type"] == "welcome":
            get_game(message["game"]).read_dialect(self._bot.dialect)
        elif "id" in message:
            if message["id"] == self._last_reply.get("id"):
                return self._last_reply
            self._after = message["id"]
            if reply := self._play(message):
                self._last_reply = reply | {"id": message["id"]}
                return self._last_reply
        return None

    def _play(self, message: Message) -> Message | None:
        if message["type"] == "start":
            self._open_line(message)
        if (line := self._line) is None:
            return None
        passed_on = self._inherited and message.get("replayed")
        match message["type"]:
            case "start":
                _, failure = self._await(not passed_on and line.start(message["briefing"]))
                return fail_message(failure) if failure else {"type": "ready"}
            case "turn" if passed_on:
                return fail_message(Failure(FaultKind.CONNECTION_LOST, PERHAPS_ASKED))
            case "turn":
                self._asked_round = message["round"]
                move, failure = self._await(line.ask(message["question"]))
                return fail_message(failure) if failure else {"type": "move", "move": move}
            case "result" if not passed_on:
                if self._has_no_questions and message["round"] > self._asked_round:
                    # The match was resumed. The bot expects to be asked for a move before each report.
                    self._await(line.ask(None))
                self._await(line.tell(message["report"]))
            case "end":
                if message.get("farewell") is not None and not passed_on:
                    self._await(line.finish(message["farewell"]))
                self._close_line()
        return None

    def _open_line(self, start: Message) -> None:
        self._close_line()
        game = get_game(start["game"])
        self._asked_round = 0
        self._has_no_questions = not (game.rules.defines("question") or game.seat_matters)
        self._inherited = self._client.welcomes == 1 and bool(start.get("replayed"))
        self._line = HttpLine(
            self._loop,
            game.protocol,
            self._bot,
            game.read_dialect(self._bot.dialect),
            start["deadline"],
            self._on_answer,
            fresh_connections=self._fresh_connections,
        )

    def _close_line(self) -> None:
        if self._line:
            self._fresh_connections = self._line.fresh_connections
            self._line.close()
            self._line = None

    def _await(self, called: bool) -> tuple[Move, Failure | None]:
        self._outcome = None if called else (None, None)
        self._loop.run_until(lambda: self._outcome)
        assert self._outcome is not None
        return self._outcome

    def _on_answer(self, kind: CallKind, seconds: float, move: Move, failure: Failure | None) -> None:
        self._outcome = move, failure
        if failure:
            answered = f" It answered: {failure.reply[:80]}" if failure.reply else ""
            say("relay", f"The bot failed its {kind} call. {failure.message}{answered}")
