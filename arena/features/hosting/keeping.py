"""Plays a program as a bot of a running arena. Each match's messages go to a process of its own, and back."""

import threading
from dataclasses import dataclass
from functools import partial

import orjson

from arena.features.files.process import Process
from arena.features.files.programs import Program
from arena.features.hosting.client import Client, Dismissed
from arena.features.hosting.keeper import Keeper, say
from arena.features.sandbox.languages import CannotRun
from arena.play.connected import messages
from games.contract import Message
from games.faults import EXCERPT_LENGTH

MOST_PROCESSES = 120
MOST_MATCHES_A_BOT = 30


@dataclass
class OpenMatch:
    start_id: str
    program: Program
    process: Process | None = None
    last_id: str = ""
    unanswered: str = ""
    trouble: str = ""


class KeptBot:
    client: Client

    def __init__(self, keeper: Keeper, program: Program, bots_in_all: int) -> None:
        self.dismissed: Dismissed | None = None
        self._keeper, self._program, self._say = keeper, program, partial(say, program.submission.name)
        self._share = min(max(MOST_PROCESSES // bots_in_all, 2), MOST_MATCHES_A_BOT)
        self._matches: dict[int, OpenMatch] = {}

    def connect(self, arena_url: str, token: str) -> None:
        self.dismissed, self._address = None, (arena_url, token)
        self._capacity = self._capacity_of(self._program)
        self.client = Client(arena_url, token, self._say)
        threading.Thread(target=self._listen, args=(self.client,), daemon=True).start()

    def play(self, program: Program) -> None:
        """From the next match on."""
        if program is not self._program:
            self._program.stop_idle_processes()
            self._program = program
            if self._capacity_of(program) != self._capacity:
                # Only a hello can tell the arena that.
                self.client.close()
                self.connect(*self._address)

    def close(self) -> None:
        self.client.close()
        for number in list(self._matches):
            self._end(number)
        self._program.stop_idle_processes()

    def _capacity_of(self, program: Program) -> int:
        return 1 if program.submission.plays_one_match() else self._share

    def _listen(self, client: Client) -> None:
        def hello() -> Message:
            return {"capacity": self._capacity, "after": [it.last_id for it in list(self._matches.values())]}

        try:
            for batch in client.listen(hello):
                self._keeper.post(partial(self._hear, client, batch))
        except Dismissed as dismissed:
            self._keeper.post(partial(self._leave, client, dismissed))

    def _leave(self, client: Client, dismissed: Dismissed) -> None:
        if client is self.client:
            self._say(str(dismissed))
            self.dismissed = dismissed
            self.close()

    def _hear(self, client: Client, batch: list[Message]) -> None:
        for message in () if client.is_closed else batch:
            if message["type"] == "start":
                self._begin(message)
            if match := self._matches.get(message.get("match", -1)):
                self._pass_on(match, message)

    def _begin(self, start: Message) -> None:
        if earlier := self._matches.get(start["match"]):
            if earlier.start_id == start["id"]:
                return
            self._end(start["match"])
        while len(self._matches) >= self._capacity:
            # The arena gives no more than that, so one ended while the connection was down.
            self._end(next(iter(self._matches)))
        match = self._matches[start["match"]] = OpenMatch(start["id"], self._program)
        try:
            process = match.process = self._program.take_process()
        except CannotRun as error:
            match.trouble = str(error)
        else:
            process.on_message = partial(self._answer, match)
            process.on_exit = lambda why: self._fail(match, f"{why} {process.last_words}")

    def _pass_on(self, match: OpenMatch, message: Message) -> None:
        match.last_id = message["id"]
        # The match heard from longest ago stays first.
        self._matches[message["match"]] = self._matches.pop(message["match"])
        if message["type"] in ("start", "turn"):
            match.unanswered = message["id"]
        if match.process and not match.trouble:
            match.process.send(orjson.dumps(message, option=orjson.OPT_APPEND_NEWLINE))
        else:
            self._fail(match, match.trouble)
        if message["type"] == "end":
            self._end(message["match"])

    def _answer(self, match: OpenMatch, answer: Message) -> None:
        if answer["type"] in messages.ANSWERS and answer.get("id") == match.unanswered:
            match.unanswered = ""
            self.client.send(answer)

    def _fail(self, match: OpenMatch, trouble: str) -> None:
        match.trouble = trouble
        if match.unanswered:
            self._answer(match, {"type": "fail", "id": match.unanswered, "message": trouble[:EXCERPT_LENGTH]})

    def _end(self, number: int) -> None:
        match = self._matches.pop(number)
        if match.process:
            reusable = not match.unanswered and match.program is self._program
            match.program.give_back(match.process, reusable=reusable)
