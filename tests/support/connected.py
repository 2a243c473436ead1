"""Bots that connect out, for tests: their enrolment, scripted clients on both transports, and running programs."""

import json
import os
import re
import shutil
import sys
import tempfile
from collections import deque
from contextlib import ExitStack
from pathlib import Path
from urllib.parse import urlencode

import psutil
import pytest
import requests

from arena.features.kits.catalogue import get_kit
from arena.features.kits.writing import write_kit
from games.registry import get_game
from tests.support import processes
from tests.support.waiting import wait_for

ENROLMENT = """
import json
from arena.core.accounts.tokens import issue_owner_token
from arena.core.bots.models import Bot
bots = [Bot.objects.create(name=name, game=game, kind="socket", online=False) for game, name in {!r}]
print(json.dumps([(bot.pk, bot.name, issue_owner_token(bot)) for bot in bots]))
"""
QUIET_DOTNET = {
    "DOTNET_NOLOGO": "1",
    "DOTNET_CLI_TELEMETRY_OPTOUT": "1",
    "UseSharedCompilation": "false",
    # A compiler that runs once gains nothing from being optimised as it goes.
    "DOTNET_TieredPGO": "0",
    "DOTNET_TC_CallCountingDelayMs": "100000",
    "DOTNET_gcServer": "0",
    "DOTNET_gcConcurrent": "0",
}
# Java then compiles a kit in half the processor time.
QUICK_JAVA = {"JAVA_TOOL_OPTIONS": "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC"}


class Enrolled:
    def __init__(self, arena, bot_id, name, token):
        self.arena, self.id, self.name, self.token = arena, bot_id, name, token
        self.player = f"bot:{bot_id}"

    def listing(self):
        return next(bot for bot in self.arena.get("/api/bots") if bot["id"] == self.id)


def enrol(arena, game, *names):
    made = json.loads(arena.python(ENROLMENT.format([(game, name) for name in names])))
    return [Enrolled(arena, *bot) for bot in made]


def enroller(arena):
    """Gives a new bot of a game on each call. They are made by the dozen, as each batch takes a process."""
    spare = {}

    def new_bot(game="rpsls"):
        if not spare.get(game):
            spare[game] = enrol(arena, game, *(f"bot-{os.urandom(3).hex()}" for _ in range(36)))
        return spare[game].pop()

    return new_bot


def start_match(arena, game, *players, **settings):
    """Returns the path of its record."""
    match = arena.post("/api/matches", {"game": game, "players": players, "settings": settings})
    return f"/api/matches/{match['id']}?rounds=true"


def last_fault(arena, path):
    """That of the first seat, once the match has ended."""
    arena.until_ended(path)
    with arena.socket(path.replace("/api/", "/ws/").partition("?")[0]) as viewer:
        return json.loads(viewer.recv())["players"][0]["last_fault"]


class Client:
    """Speaks the messages by hand."""

    def expect(self, *types):
        """The next message, which must be of one of these types."""
        message = self.receive()
        assert message["type"] in types, message
        return message

    def until(self, *types):
        while (message := self.receive())["type"] not in types:
            pass
        return message

    def send(self, type_, **keys):
        self.send_text(json.dumps({"type": type_, **keys}))

    def answer(self, request, move=None):
        self.send("ready" if request["type"] == "start" else "move", id=request["id"], move=move)

    def first_turn(self):
        self.answer(self.until("start"))
        return self.expect("turn")

    def play(self, move):
        """Until the match ends."""
        while (message := self.until("start", "turn", "end"))["type"] != "end":
            self.answer(message, move)
        return message

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self.close()


class SocketClient(Client):
    def __init__(self, arena, token, **hello):
        self._open = ExitStack()
        self.socket = self._open.enter_context(arena.socket("/ws/bot", max_queue=None, close_timeout=1))
        self.unread = deque()
        self.send("hello", **{"version": 1, "token": token} | hello)

    def send_text(self, text):
        self.socket.send(text)

    def receive(self):
        if not self.unread:
            self.unread.extend(map(json.loads, self.socket.recv(timeout=60).split("\n")))
        return self.unread.popleft()

    def close(self):
        self._open.close()


class PollingClient(Client):
    """What it sends goes out with its next poll. With several arenas, it polls them in turn."""

    def __init__(self, arena, token, others=(), **query):
        query = urlencode({"version": 1} | query)
        self.urls = deque(f"{each.url}/poll/bot?{query}" for each in (arena, *others))
        self.token, self.cursor = token, ""
        self.unsent, self.unread = [], deque()
        self.http = requests.Session()
        self.http.trust_env = False

    def send_text(self, text):
        self.unsent.append(text if isinstance(text, bytes) else text.encode())

    def poll(self):
        headers = {"Authorization": f"Bearer {self.token}", "Arena-Cursor": self.cursor}
        self.urls.rotate()
        return self.http.post(self.urls[0], b"\n".join(self.unsent), headers=headers, timeout=60)

    def receive(self):
        while not self.unread:
            response = self.poll()
            self.cursor, self.unsent = response.headers["Arena-Cursor"], []
            self.unread.extend(map(json.loads, response.content.splitlines()))
        return self.unread.popleft()

    def close(self):
        self.http.close()


class Program:
    """A process and all that it starts, with its output."""

    def __init__(self, command, folder, **environment):
        if not shutil.which(command[0]):
            pytest.skip(f"{command[0]} is not installed")
        descriptor, name = tempfile.mkstemp(".log", dir=folder)
        self._log = Path(name)
        with open(descriptor, "w") as log:
            self.process = processes.start(command, os.environ | environment, log, log, folder)

    @property
    def output(self):
        return self._log.read_text(errors="replace")

    def says(self, pattern, times=1):
        """Waits for it, and returns the last find."""
        wait_for(
            lambda: self.process.poll() is not None or len(re.findall(pattern, self.output)) >= times, 150
        )
        found = re.findall(pattern, self.output)
        assert len(found) >= times, self.output
        return found[-1]

    def __enter__(self):
        return self

    def __exit__(self, *error):
        if self.process.poll() is None:
            for child in psutil.Process(self.process.pid).children(recursive=True):
                child.kill()
            self.process.kill()
        self.process.wait()


def run_kit(folder, game, slug, name="kit", arena=None, token="", edit=lambda source: source):
    """Writes a kit and runs it by the command that its author is given. It listens on a free port of loopback."""
    kit = get_kit(get_game(game), slug)
    folder.mkdir(exist_ok=True)
    source = write_kit(kit, get_game(game), name, arena.url if arena else "", token)
    (folder / kit.filename).write_text(edit(source))
    command = [sys.executable if word == "python3" else word for word in kit.command.split()]
    return Program(command, folder, BIND="127.0.0.1", PORT="0", **QUIET_DOTNET, **QUICK_JAVA)
