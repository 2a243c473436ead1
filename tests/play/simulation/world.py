"""An arena in simulated time. The runner, referee, lines, queues and outages are the real ones.

Stand-ins take the place of the loop, the database, the sockets and the bots.
"""

import heapq
import itertools
from collections import deque
from copy import deepcopy
from functools import partial
from types import SimpleNamespace

from arena.base import bus
from arena.base.calls import http
from arena.base.calls.loop import Timer
from arena.base.calls.roll_call import RollCaller
from arena.core.bots.models import Kind
from arena.core.matches.models import TERMS, Match, Purpose
from arena.play.connected import line
from arena.play.connected.bus_messages import Answers, Ended, OpenLines, Resend, Said
from arena.play.connected.player import ConnectedPlayer
from arena.play.workers import seating
from arena.play.workers.runner import Runner
from games.registry import get_game
from games.table import Table
from games.transcript import Transcript

TICK = 0.25
LONGEST = 3000


def install(monkeypatch):
    """Takes the sockets and the database from under the real code."""
    for name in ("_handlers", "_carry"):
        monkeypatch.setattr(bus, name, getattr(bus, name))
    monkeypatch.setattr(line, "_lines", {})
    monkeypatch.setattr(seating, "file_lines", {})
    monkeypatch.setattr(seating, "_programs_with_several_bots", lambda keys: set())
    monkeypatch.setattr(seating, "parse_address", lambda bot: bot)
    monkeypatch.setattr(
        http, "Client", lambda loop, bot, *arguments, **keys: bot.client(loop, *arguments, **keys)
    )


class Process:
    """A loop whose timers die with it."""

    def __init__(self, world):
        self._world, self.alive = world, True

    @property
    def now(self):
        return self._world.now

    def call_later(self, seconds, action):
        timer = Timer(action)
        self._world.after(seconds, lambda: self.alive and timer.callback and timer.callback())
        return timer

    def every(self, seconds, action):
        self.call_later(seconds, lambda: (self.every(seconds, action), action()))


class Fixture:
    def __init__(self, number, game, settings, bots, purpose):
        self.game, self.bots, self.purpose = get_game(game), bots, purpose
        self.match = Match(
            pk=number, game=game, settings=settings, purpose=purpose, priority=TERMS[purpose].priority
        )
        self.match.rated = self.match.terms.rated
        self.stored, self.runner, self.referee = Transcript(), None, None
        self.began_at = self.ended_at = None
        self.restarts, self.allowances = 0, []

    def table(self):
        table = Table(self.game, self.match.settings, [bot.name for bot in self.bots], {}, 0)
        table.catch_up(deepcopy(self.stored))
        return table


class World:
    def __init__(self):
        self.now, self._events, self._order = 0.001, [], itertools.count()
        self.bots, self.fixtures, self.phones = [], [], 0
        self.outage = (-1, -1)
        self.loses_message = lambda: False
        self._bus, self._handlers = deque(), {}
        bus.connect(self._bus.append)
        self.start_web()
        self.start_worker()

    def after(self, seconds, action):
        heapq.heappush(self._events, (self.now + max(seconds, 0), next(self._order), action))

    def run(self, until=None):
        self._claim()
        while not (until() if until else all(it.ended_at for it in self.fixtures if it.match.terms.rated)):
            self.now, _, action = heapq.heappop(self._events)
            assert self.now < LONGEST, "It never ends."
            action()
            while self._bus:
                if (data := self._bus.popleft()) and not self.loses_message():
                    bus._handlers = self._handlers[data[:1]]
                    bus.deliver(data)

    def arrival(self, delay, backoff=0):
        """When a packet that is sent now arrives. `backoff` is the share of an outage that TCP adds to it."""
        began, ended = self.outage
        if began <= self.now < ended:
            return ended + backoff * min(ended - began - 1, 45) + delay
        return self.now + delay

    # The web process.

    def start_web(self):
        bus._handlers = self._handlers[bus.WEB] = {}
        self.web, self.players = Process(self), {}
        self.web_room = RollCaller(lambda: self.now)
        self.web_room.askers.append(self._ping)
        bus.subscribe(Said, lambda said: self.player(said.player).on_said(said))
        bus.subscribe(Ended, lambda ended: self.player(ended.player).on_ended(ended))
        bus.subscribe(OpenLines, lambda news: [self.player(it[0]).on_open_line(it) for it in news.lines])
        self.web.every(TICK, lambda: [player.tick() for player in self.players.values()])

    def player(self, key):
        return self.players.get(key) or self.players.setdefault(key, ConnectedPlayer(key, self.web_room))

    def _ping(self, hard):
        kits = [bot for bot in self.bots if bot.kind == Kind.SOCKET and bot.link]
        for kit in kits:
            kit.ping()
        if self.phones:
            self.web.call_later(self.arrival(0.02, 0.3) - self.now, self.web_room.hear)
        return [kit.name for kit in kits] + [f"phone {number}" for number in range(self.phones)]

    # The worker.

    def start_worker(self):
        bus._handlers = self._handlers[bus.WORKERS] = {}
        line._lines.clear()
        line._ends.clear()
        self.loop = Process(self)
        self.room = RollCaller(lambda: self.now)
        self.room.askers.append(self._probe)
        self.seating = seating.Seating(self.loop, self.room, None)
        bus.subscribe(Answers, line._on_answers)
        bus.subscribe(Resend, line._on_resend)
        self.loop.every(1, line.announce_open_lines)

    def _probe(self, hard):
        listeners = [bot for bot in self.bots if bot.kind == Kind.HTTP and hard]
        if not self.outage[0] <= self.now < self.outage[1] and any(it.is_reachable for it in listeners):
            self.loop.call_later(0.02, self.room.hear)
        return [bot.name for bot in listeners]

    def add_match(self, game, settings, bots, purpose=Purpose.TOURNAMENT):
        self.fixtures.append(Fixture(len(self.fixtures) + 1, game, settings, bots, purpose))
        self.loop.call_later(0, self._claim)
        return self.fixtures[-1]

    def _claim(self):
        for fixture in self.fixtures:
            busy = {bot for it in self.fixtures if it.runner for bot in it.bots if bot.capacity == 1}
            if not fixture.runner and not fixture.ended_at and busy.isdisjoint(fixture.bots):
                seats = [
                    SimpleNamespace(
                        number=number, name=bot.name, kind=bot.kind, bot=bot, bot_id=bot.pk, dialect=""
                    )
                    for number, bot in enumerate(fixture.bots)
                ]
                fixture.runner = Runner(fixture.match, seats, fixture.table(), self)
                fixture.runner.fixture, fixture.referee = fixture, fixture.runner.referee
                fixture.began_at = fixture.began_at or self.now
                fixture.runner.go_on()

    def wants_time(self, runner):
        self.loop.call_later(0, runner.go_on)

    def came_to_rest(self, runner):
        assert not runner.void_reason
        runner.fixture.ended_at = self.now
        self.loop.call_later(0, partial(self._let_go, runner))

    def start_again(self, runner):
        runner.fixture.restarts += 1
        runner.fixture.stored, runner.match.losses = Transcript(), runner.match.losses + 1
        self._let_go(runner)

    def _let_go(self, runner):
        runner.close()
        runner.fixture.runner = None
        self.loop.call_later(0, self._claim)

    def store(self):
        for fixture in self.fixtures:
            if fixture.runner:
                fixture.stored = deepcopy(fixture.referee.transcript)

    def crash(self, *, web_too):
        """What was not stored is lost. As in `put_back`, a match with a listening bot starts again."""
        self.loop.alive = False
        self._bus.clear()
        for fixture in self.fixtures:
            fixture.runner = None
            if not fixture.stored.moves or any(bot.kind == Kind.HTTP for bot in fixture.bots):
                fixture.stored = Transcript()
        if web_too:
            self.web.alive = False
            self.start_web()
            self.web_room.outages.resume(self.now)
        self.start_worker()
        self.room.outages.resume(self.now)
        for bot in self.bots:
            bot.on_crash(web_too)
        self._claim()
