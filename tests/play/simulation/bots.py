"""Simulated bots. A bot's `plan` gives, for a match and a round, its seconds of thinking and what it then does."""

import math
from collections import deque
from functools import partial
from types import SimpleNamespace

import orjson

from arena.core.bots.models import Kind
from arena.features.files.line import FileLine
from arena.play.connected.messages import read_last_ids
from arena.play.workers import seating
from games.faults import Failure, FaultKind

MOVES, FAILS, IGNORES, DROPS = "moves", "fails", "ignores", "drops"


class Bot:
    capacity, latency_ms, pinned_ip, dialect, fresh_connections = 1, None, "", "", False

    def __init__(self, world, plan, *, round_trip=0.03, backoff=0, honest=True):
        self.world, self.plan, self.honest = world, plan, honest
        self.delay, self.backoff = round_trip / 2, backoff
        self.pk = len(world.bots) + 1
        self.name = self.key = f"bot:{self.pk}"
        self.thought = {}
        """By match and round, the seconds for which it thought."""
        self.away_until = 0
        """Until then its machine answers nothing at all."""
        world.bots.append(self)

    def think(self, match, number):
        seconds, outcome = self.plan(match, number)
        self.thought[match, number] = seconds
        return seconds, outcome

    def answer(self, message, outcome):
        if message["type"] == "start":
            return {"type": "ready", "id": message["id"]}
        move = message["question"]["legal_moves"][0] if message["question"] else "ROCK"
        return {"type": "fail" if outcome == FAILS else "move", "id": message["id"], "move": move}

    def on_crash(self, web_too):
        pass


class Kit(Bot):
    """It answers in the order asked. A released one answers no ping while it thinks, and holds answers for 20 ms."""

    kind, capacity = Kind.SOCKET, 100

    def __init__(self, world, plan, *, released=False, claimed_round_trip=0, **options):
        super().__init__(world, plan, **options)
        self.released, self.round_trip = released, max(2 * self.delay, claimed_round_trip)
        self.latency_ms = 1000 * self.round_trip
        self.link, self.heard, self.last_ids = None, [], {}
        self._inbox, self._unsent, self._is_thinking, self._owes_pong = deque(), [], False, False

    def connect(self):
        """As the real kits do, it first finishes the move that it is working on."""
        if self._is_thinking:
            self.world.after(0.1, self.connect)
            return
        self.link = link = SimpleNamespace(inward=0, outward=0)
        self._inbox.clear()
        self._unsent = []
        self.player = self.world.player(self.name)
        self.world.web_room.hear()
        after = read_last_ids(list(self.last_ids.values()))
        self.player.connect(partial(self._receive_later, link), self.capacity, after, False)
        self.player.round_trip = self.round_trip
        self.player.ask_for_missed()

    def hang_up(self):
        self.player.disconnect()
        self.link = None

    def on_crash(self, web_too):
        if web_too and self.link:
            self.link = None
            self.world.after(1, self.connect)

    def ping(self):
        self._carry(self.link, "inward", self._on_ping)

    def _carry(self, link, way, action):
        """In order, as TCP does."""
        if link:
            at = max(self.world.arrival(self.delay, self.backoff), getattr(link, way), self.away_until)
            setattr(link, way, at)
            self.world.after(at - self.world.now + 1e-9, lambda: self.link is link and action())

    def _on_ping(self):
        self._owes_pong = self.released and self._is_thinking
        if not self._owes_pong:
            self._carry(self.link, "outward", self.world.web_room.hear)

    def _receive_later(self, link, text, is_request):
        self._carry(link, "inward", partial(self._receive, text))

    def _receive(self, text):
        self._inbox.extend(map(orjson.loads, text.splitlines()))
        if self.player.half_resent:
            self.player.ask_for_more()
        if not self._is_thinking:
            self._work()

    def _work(self):
        while self._inbox:
            self.heard.append(message := self._inbox.popleft())
            if "match" in message:
                self.last_ids[message["match"]] = message["id"]
            if message["type"] in ("start", "turn"):
                seconds, outcome = self.think(message["match"], message.get("round", 0))
                answer = [] if outcome == IGNORES else [self.answer(message, outcome)]
                if seconds:
                    if not self.released:
                        self._send()
                    self._is_thinking = True
                    self.world.after(seconds, partial(self._finish_thinking, answer))
                    return
                self._unsent += answer
        self._send()

    def _finish_thinking(self, answer):
        self._is_thinking, self._unsent = False, self._unsent + answer
        self._send()
        if self._owes_pong:
            self._on_ping()
        self._work()

    def _send(self):
        if answers := self._unsent:
            self._unsent = []
            self._carry(self.link, "outward", lambda: (self.world.web_room.hear(), self.player.hear(answers)))


class Listener(Bot):
    kind = Kind.HTTP

    def __init__(self, *arguments, **options):
        super().__init__(*arguments, **options)
        self.url, self.refuses_until = self, 0

    @property
    def is_reachable(self):
        return self.world.now >= self.away_until

    def client(self, loop, deadline, on_reply, *, seconds_left, **options):
        return Client(self, loop, on_reply, seconds_left)


class Client:
    """In place of libcurl's, on a connection that is kept alive."""

    fresh_connections, round_trips = False, 1

    def __init__(self, bot, loop, on_reply, seconds_left):
        self._bot, self._loop, self._on_reply, self._seconds_left = bot, loop, on_reply, seconds_left
        self.handshake_seconds, self._call = 2 * bot.delay, None

    def send(self, call, longest):
        bot, world = self._bot, self._bot.world
        self._call = token = world.now, call
        self.refused = world.now < bot.refuses_until
        self.connected = not self.refused
        self._loop.call_later(0.25, partial(self._watch, token))
        if self.refused:
            self._reply(token, FaultKind.NO_CONNECTION)
        else:
            world.after(world.arrival(bot.delay, bot.backoff) - world.now, partial(self._serve, token))

    def failure(self, kind, message):
        return Failure(kind, message)

    def close(self):
        self._call = None

    def _serve(self, token):
        bot, call = self._bot, token[1]
        if token is not self._call or not self._loop.alive:
            return
        fixture = next(it for it in bot.world.fixtures if it.runner and bot in it.bots)
        asks = call.path == "/move" and (call.method == "GET" or b"legal_moves" in call.body)
        seconds, outcome = (
            bot.think(fixture.match.pk, fixture.referee.rounds_played + 1) if asks else (0, MOVES)
        )
        move = orjson.loads(call.body)["legal_moves"][0] if asks and call.body else "ROCK"
        fault = {FAILS: FaultKind.BAD_STATUS, DROPS: FaultKind.CONNECTION_LOST}.get(outcome)
        if outcome != IGNORES:
            bot.world.after(seconds, partial(self._reply, token, fault, orjson.dumps(move)))

    def _reply(self, token, fault, body=b""):
        bot = self._bot
        at = max(bot.world.arrival(bot.delay, bot.backoff), bot.away_until)
        self._loop.call_later(at - bot.world.now, partial(self._conclude, token, fault, body))

    def _conclude(self, token, fault, body):
        if token is self._call:
            self._call = None
            self._on_reply(self._loop.now - token[0], body, fault and Failure(fault, ""))

    def _watch(self, token):
        if token is self._call:
            if (left := self._seconds_left(token[0])) > 0:
                self._loop.call_later(max(left, 0.001), partial(self._watch, token))
            else:
                self._conclude(token, FaultKind.TIMEOUT, b"")


class File(Bot):
    """It is its own `Program` and `Programs`. It gets only a `share` of a core, as on a busy machine."""

    kind, capacity = Kind.FILE, 16
    seconds_to_start, has_been_slow, submission = 20, False, SimpleNamespace(command=())

    def __init__(self, world, plan, *, share=1, **options):
        super().__init__(world, plan, **options)
        self.share, self.programs, self.loop = share, self, world.loop
        seating.file_lines[self.pk] = partial(FileLine, self)

    def when_a_core_is_free(self, action):
        action()

    def free_a_core(self):
        pass

    def take_process(self):
        return FileProcess(self)

    def give_back(self, process, reusable):
        process.on_message = lambda message: None


class FileProcess:
    failure, has_answered = None, True

    def __init__(self, bot):
        self._bot, self._used, self._began, self._needed = bot, 0, -math.inf, 0

    def processor_seconds(self):
        return self._used + min((self._bot.world.now - self._began) * self._bot.share, self._needed)

    def send(self, data):
        bot, message = self._bot, orjson.loads(data.splitlines()[-1])
        if message["type"] in ("start", "turn"):
            self._used, self._began = self.processor_seconds(), bot.world.now
            self._needed, outcome = bot.think(message["match"], message.get("round", 0))
            bot.world.after(self._needed / bot.share, lambda: self.on_message(bot.answer(message, outcome)))
