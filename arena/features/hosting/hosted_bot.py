"""Plays a program as a bot of a running arena. Each match's messages go to a process of its own, and back."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import partial

import orjson

from arena.features.files.process import Process
from arena.features.files.programs import Program
from arena.features.hosting.client import Client, fail_message
from arena.features.hosting.loop import HostingLoop, say
from arena.play.connected import messages
from games.contract import Message
from games.errors import Refusal
from games.faults import Failure

MOST_PROCESSES = 120
MOST_MATCHES_A_BOT = 30


@dataclass
class OpenMatch:
    start_id: str
    program: Program
    process: Process
    last_id: str = ""
    unanswered: str = ""


class HostedBot:
    def __init__(self, loop: HostingLoop, program: Program, url: str, tokens: Iterable[str], of: int) -> None:
        """It connects at once. It is one `of` so many bots that share this machine."""
        self._program, self._say = program, partial(say, program.submission.name)
        self._share = min(max(MOST_PROCESSES // of, 2), MOST_MATCHES_A_BOT)
        self._matches: dict[int, OpenMatch] = {}
        self.client = Client(url, tokens, self._say)
        loop.follow(self._listen(), self._hear)

    def play(self, program: Program) -> None:
        """From the next match on."""
        if program is not self._program:
            self._program.stop_idle_processes()
            earlier, self._program = self._program, program
            if program.plays_one_match != earlier.plays_one_match:
                # Only a hello can tell the arena its capacity.
                self.client.disconnect(for_good=False)

    def close(self) -> None:
        self.client.disconnect(for_good=True)
        for number in list(self._matches):
            self._end(number)
        self._program.stop_idle_processes()

    @property
    def _capacity(self) -> int:
        return 1 if self._program.plays_one_match else self._share

    def _listen(self) -> Iterator[list[Message]]:
        def hello() -> Message:
            return {"capacity": self._capacity, "after": [it.last_id for it in list(self._matches.values())]}

        try:
            yield from self.client.listen(hello)
        except Refusal as refusal:
            self._say(str(refusal))
            yield [{"type": "dismissed"}]

    def _hear(self, batch: list[Message]) -> None:
        for message in () if self.client.is_closed else batch:
            if message["type"] == "dismissed":
                self.close()
            elif message["type"] == "start":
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
        process = self._program.take_process()
        match = self._matches[start["match"]] = OpenMatch(start["id"], self._program, process)
        process.on_message, process.on_exit = partial(self._answer, match), partial(self._fail, match)

    def _pass_on(self, match: OpenMatch, message: Message) -> None:
        match.last_id = message["id"]
        # The match heard from longest ago stays first.
        self._matches[message["match"]] = self._matches.pop(message["match"])
        if message["type"] in ("start", "turn"):
            match.unanswered = message["id"]
        if match.process.failure:
            self._fail(match, match.process.failure)
        else:
            match.process.send(orjson.dumps(message, option=orjson.OPT_APPEND_NEWLINE))
        if message["type"] == "end":
            self._end(message["match"])

    def _answer(self, match: OpenMatch, answer: Message) -> None:
        if answer["type"] in messages.ANSWERS and answer.get("id") == match.unanswered:
            match.unanswered = ""
            self.client.send(answer)

    def _fail(self, match: OpenMatch, failure: Failure) -> None:
        if match.unanswered:
            self._answer(match, fail_message(failure) | {"id": match.unanswered})

    def _end(self, number: int) -> None:
        match = self._matches.pop(number)
        reusable = not match.unanswered and match.program is self._program
        match.program.give_back(match.process, reusable=reusable)
