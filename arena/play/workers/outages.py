"""Tells a bot that failed from a network that did, so that an outage costs nobody a rated match.

When a bot that was answering stops, its match is suspended for a moment. It is an outage if this machine has
lost an address, or if most bots in play and most bots in all have stopped too, on three machines or more. Then
the suspended matches go back in the queue, where they wait for their bots. Otherwise the fault stands.
"""

import math
import random
from collections import Counter
from collections.abc import Callable
from datetime import timedelta
from functools import partial

from django.db.models import Q
from django.utils import timezone

from arena.base import bus
from arena.base.addresses import THIS_MACHINE, own_addresses, parse_address, server_of
from arena.base.bus.messages import BusDown
from arena.base.calls.client import IGNORED_BYTES, Client
from arena.base.calls.loop import Loop
from arena.base.database import exclusive
from arena.core.bots import policy, presence
from arena.core.bots.models import Bot, Kind
from arena.core.matches.leases import claim_idle, release_idle
from arena.core.matches.lifecycle import announce
from arena.core.matches.models import OPEN, Absence, Claim, Lease, Seat
from arena.play.discovery.ping import PING
from arena.play.workers.runner import Runner
from games.faults import Failure

SECONDS_FOR_OTHERS_TO_FAIL = 1
SECONDS_FOR_A_PING = 2
IDLE_BOTS_SAMPLED = 16
FEWEST_MACHINES = 3
# A bot that was to blame in this many matches in a row says nothing about the network, and is not waited for.
HABITUAL = 2
GRACE_FOR_STRAGGLERS = timedelta(seconds=15)
RECENTLY = timedelta(minutes=10)
# Longer than a deadline, so that an address is still missed when the calls made through it time out.
SECONDS_AN_ADDRESS_IS_MISSED = 60
# A broken bus says so again within this time.
SECONDS_THE_BUS_STAYS_DOWN = 4


class OutageWatch:
    def __init__(self, loop: Loop, lease: Lease, put_back: Callable[[Runner], None]) -> None:
        self._loop, self._lease, self._put_back = loop, lease, put_back
        self._suspects: dict[Runner, set[str]] = {}
        self._blamed: dict[Runner, set[str]] = {}
        self._habits: Counter[str] = Counter()
        self._addresses: dict[str, float] = {}
        self._out_of_reach: set[str] = set()
        self._recalling = False
        self._bus_down_at = -math.inf
        bus.subscribe(BusDown, self._on_bus_down)

    def close(self) -> None:
        bus.unsubscribe(BusDown, self._on_bus_down)

    def suspect(self, runner: Runner, seat: Seat, was_answering: bool) -> None:
        assert seat.bot is not None
        key = seat.bot.key
        if not was_answering or key in self._blamed.get(runner, ()) or self._habits[key] >= HABITUAL:
            self._blamed.setdefault(runner, set()).add(key)
            return
        if runner not in self._suspects:
            self._loop.call_later(SECONDS_FOR_OTHERS_TO_FAIL, partial(self._count_those_in_play, runner))
        runner.suspended = True
        self._suspects.setdefault(runner, set()).add(key)
        Claim.objects.filter(key=key, lease=self._lease).update(failing=True)

    def forget(self, runner: Runner) -> None:
        self._suspects.pop(runner, None)
        blamed = self._blamed.pop(runner, set())
        self._habits.update(blamed)
        for seat in runner.seats:
            if seat.bot and seat.bot.key not in blamed and not runner.referee.fault_counts[seat.number]:
                del self._habits[seat.bot.key]

    def tick(self) -> None:
        self._lost_an_address()
        absences = list(Absence.objects.all())
        if not absences:
            self._out_of_reach.clear()
        elif not self._recalling:
            self._recall(absences)

    def _count_those_in_play(self, runner: Runner) -> None:
        if runner not in self._suspects:
            return
        in_play = dict(Claim.objects.filter(match__rated=True).values_list("key", "failing"))
        failing = {key for key, fails in in_play.items() if fails}
        if self._cut_off_by_the_bus(runner):
            self._put_back(runner)
            return
        if self._lost_an_address():
            self._declare(runner, failing)
            return
        # Those that another worker has just given up on were in play too.
        absent = set(Absence.objects.filter(back_at=None).values_list("key", flat=True))
        failing, everyone = failing | absent, absent.union(in_play)
        if 2 * len(failing) <= len(everyone):
            self._blame(runner)
            return
        idle = {bot.key: bot for bot in _bots_lately_answering() if bot.key not in everyone}
        sample = random.sample(list(idle.values()), min(len(idle), IDLE_BOTS_SAMPLED))

        def judge(found: dict[str, Client]) -> None:
            silent = {key for key, client in found.items() if not client.status}
            # Another suspicion may be pinging the rest; then they count for neither side.
            weight = len(idle) / len(sample) if sample else 0
            most = 2 * (len(failing) + weight * len(silent)) > len(everyone) + weight * len(found)
            if runner not in self._suspects:
                return
            if most and _count_machines(failing | silent) >= FEWEST_MACHINES:
                self._declare(runner, failing | {key for key in silent if not found[key].connected})
            else:
                self._blame(runner)

        self._ping(sample, judge)

    def _ping(self, bots: list[Bot], then: Callable[[dict[str, Client]], None]) -> None:
        """Pings those that are in no match, and then passes on each one's client, by key."""
        by_key = {bot.key: bot for bot in bots}
        clients: dict[str, Client] = {}
        awaited = set(claim_idle(list(by_key), self._lease))

        def on_reply(key: str, seconds: float, body: bytes, failure: Failure | None) -> None:
            clients[key].close()
            awaited.remove(key)
            if not awaited:
                then(clients)
                release_idle(list(clients), self._lease)

        for key in awaited:
            address, ip = parse_address(by_key[key].url), by_key[key].pinned_ip
            clients[key] = Client(
                self._loop, address, SECONDS_FOR_A_PING, partial(on_reply, key), pinned_ip=ip
            )
            clients[key].send(PING, IGNORED_BYTES)
        if not awaited:
            then({})

    def _blame(self, runner: Runner) -> None:
        keys = self._suspects.pop(runner)
        self._blamed.setdefault(runner, set()).update(keys)
        Claim.objects.filter(key__in=keys, lease=self._lease).update(failing=False)
        runner.suspended = False
        runner.go_on()

    def _declare(self, runner: Runner, keys: set[str]) -> None:
        with exclusive():
            Absence.objects.filter(key__in=keys).delete()
            Absence.objects.bulk_create(Absence(key=key) for key in keys)
            presence.set_online(Bot.objects.filter(key__in=keys), False)
        self._put_back(runner)

    def _recall(self, absences: list[Absence]) -> None:
        away = [absence.key for absence in absences if absence.back_at is None]
        returns = sorted(absence.back_at for absence in absences if absence.back_at)
        majority = len(absences) // 2
        most_are_back = len(returns) > majority and returns[majority] + GRACE_FOR_STRAGGLERS < timezone.now()
        if (
            most_are_back
            or not Seat.with_sealed.filter(
                match__status__in=OPEN, match__rated=True, bot__key__in=away
            ).exists()
        ):
            Absence.objects.filter(pk__in=[absence.pk for absence in absences]).delete()
            announce([])
            return
        bots = list(Bot.objects.filter(key__in=away))

        def welcome(found: dict[str, Client]) -> None:
            self._recalling = False
            back = {bot.key for bot in bots if bot.kind == Kind.SOCKET and bot.online}
            for key, client in found.items():
                if not client.connected:
                    self._out_of_reach.add(key)
                elif client.status or key in self._out_of_reach:
                    back.add(key)
            presence.set_online(Bot.objects.filter(key__in=back), True)
            Absence.objects.filter(key__in=back, back_at=None).update(back_at=timezone.now())

        self._recalling = True
        self._ping([bot for bot in bots if bot.kind == Kind.HTTP], welcome)

    def _on_bus_down(self, message: BusDown) -> None:
        self._bus_down_at = self._loop.now

    def _cut_off_by_the_bus(self, runner: Runner) -> bool:
        """A bot that connects out may be on another machine's socket, out of reach while Redis is."""
        asked_at = self._loop.now - SECONDS_FOR_OTHERS_TO_FAIL - runner.match.settings["deadline"]
        return self._bus_down_at > asked_at and any(
            key.startswith("socket:") for key in self._suspects[runner]
        )

    @property
    def bus_is_down(self) -> bool:
        return self._loop.now - self._bus_down_at < SECONDS_THE_BUS_STAYS_DOWN

    def _lost_an_address(self) -> bool:
        now = self._loop.now
        # IPv6 addresses come and go by design.
        current = {address: now for address in own_addresses() if ":" not in address}
        missed = {a: seen for a, seen in self._addresses.items() if now - seen < SECONDS_AN_ADDRESS_IS_MISSED}
        self._addresses = missed | current
        return len(self._addresses) > len(current)


def _bots_lately_answering() -> list[Bot]:
    lately = ~policy.UNLISTED | Q(last_seen__gt=timezone.now() - RECENTLY)
    return list(Bot.objects.ready().filter(lately, ~policy.BARRED, kind=Kind.HTTP))


def _count_machines(keys: set[str]) -> int:
    """One person's many bots count once. On the arena's own machine they are the organiser's, and all count."""
    machines = set()
    for key, kind, owner_ip in Bot.objects.filter(key__in=keys).values_list("key", "kind", "owner_ip"):
        if kind == Kind.SOCKET:
            machines.add(owner_ip or key)
        else:
            machines.add(key if key.startswith(THIS_MACHINE) else server_of(key).rpartition(":")[0])
    return len(machines)
