"""Keeps files connected to a running arena. Each match's messages go to a process of its own, and back, as they are."""

import queue
import socket
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

import orjson
from websockets.exceptions import WebSocketException
from websockets.sync.client import ClientConnection, connect

from arena.base.calls.loop import Loop
from arena.features.files.process import Process
from arena.features.files.programs import CannotRun, Program
from arena.play.connected import messages
from games.contract import Message
from games.faults import EXCERPT_LENGTH

MOST_PROCESSES = 120
MOST_MATCHES_A_BOT = 30
SECONDS_BETWEEN_ATTEMPTS = 1


class Mailbox:
    """Lets the threads that read websockets hand work to the loop."""

    def __init__(self, loop: Loop) -> None:
        self._actions: queue.SimpleQueue[Callable[[], object]] = queue.SimpleQueue()
        self._bell, self._button = socket.socketpair()
        loop.watch(self._bell, self._run)

    def post(self, action: Callable[[], object]) -> None:
        self._actions.put(action)
        self._button.send(b"!")

    def _run(self) -> None:
        for _ in self._bell.recv(4096):
            self._actions.get()()


@dataclass
class OpenMatch:
    start_id: str
    process: Process | None = None
    last_id: str = ""
    unanswered: str = ""
    trouble: str = ""


class KeptBot:
    def __init__(self, program: Program, bots_in_all: int, say: Callable[[str], object]) -> None:
        self.dismissed_for = ""
        """The arena's reason, once it has said not to come back."""
        self.was_welcomed = False
        self.program, self._say = program, say
        share = min(max(MOST_PROCESSES // bots_in_all, 2), MOST_MATCHES_A_BOT)
        self._capacity = 1 if program.submission.plays_one_match() else share
        self._matches: dict[int, OpenMatch] = {}
        self._socket: ClientConnection | None = None

    def connect(self, url: str, token: str, mailbox: Mailbox) -> None:
        self.dismissed_for = ""
        threading.Thread(target=self._stay_connected, args=(url, token, mailbox), daemon=True).start()

    def _stay_connected(self, url: str, token: str, mailbox: Mailbox) -> None:
        complaint = ""
        while True:
            try:
                with connect(
                    url, proxy=None, compression=None, ping_interval=5, ping_timeout=5, max_size=None
                ) as link:
                    after = [match.last_id for match in list(self._matches.values())]
                    link.send(
                        messages.write(
                            "hello",
                            version=messages.VERSION,
                            token=token,
                            capacity=self._capacity,
                            after=after,
                        )
                    )
                    self._socket = link
                    for text in link:
                        complaint, batch = "", [orjson.loads(line) for line in text.encode().splitlines()]  # type: ignore[union-attr]
                        mailbox.post(partial(self._hear, batch))
                        if batch and batch[-1]["type"] == "goodbye" and not batch[-1]["retry"]:
                            return
                lost = "it hung up"
            except (OSError, WebSocketException) as error:
                lost = getattr(error, "strerror", None) or str(error)
            if lost != complaint:
                mailbox.post(partial(self._say, f"No arena ({lost}). Trying again."))
            complaint = lost
            time.sleep(SECONDS_BETWEEN_ATTEMPTS)

    def _hear(self, batch: list[Message]) -> None:
        for message in batch:
            if words := message.pop("message", ""):
                self._say(words)
            if message["type"] == "goodbye" and not message["retry"]:
                self.dismissed_for = message["reason"]
                for number in list(self._matches):
                    self._end(number)
            elif message["type"] == "welcome":
                self.was_welcomed = True
            elif message["type"] == "tournament":
                self._send({"type": "register", "tournament": message["tournament"]})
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
        match = self._matches[start["match"]] = OpenMatch(start["id"])
        try:
            process = match.process = self.program.take_process()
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
            self._send(answer)

    def _fail(self, match: OpenMatch, trouble: str) -> None:
        match.trouble = trouble
        if match.unanswered:
            self._answer(match, {"type": "fail", "id": match.unanswered, "message": trouble[:EXCERPT_LENGTH]})

    def _end(self, number: int) -> None:
        match = self._matches.pop(number)
        if match.process:
            self.program.give_back(match.process, reusable=not match.unanswered)

    def _send(self, message: Message) -> None:
        """An answer that is lost with its connection is asked for again on the next."""
        if self._socket:
            with suppress(OSError, WebSocketException):
                self._socket.send(orjson.dumps(message), text=True)
