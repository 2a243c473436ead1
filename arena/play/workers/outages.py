"""Decides who is at fault when a bot falls silent, so that the room's trouble is charged to nobody.

The match waits while its players are asked for a sign of life. Other bots in the room stand in as witnesses where a
bot has no opponent on the network. If anyone gives a sign, the network works and the fault stands.

If nobody does, the match is held until they are back, and then goes on at the same request. If a bot that listens
has lost a call, it starts again instead. A hold ends with a fault for those still away when one of them has been back
for `GRACE`, when the rest of the room or their own machines have shown life for long, or when the organiser says so.

The same hold covers a single bot when the arena knows of trouble of its own, such as a restart or a lost address.
"""

import math
import random
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from datetime import timedelta

from django.db.models import Q
from django.utils import timezone

from arena.base import bus
from arena.base.addresses import own_addresses
from arena.base.bus.messages import BusDown
from arena.base.calls.loop import Loop
from arena.base.database import exclusive
from arena.core.bots import policy, presence
from arena.core.bots.models import Bot, Kind
from arena.core.matches.lifecycle import MOST_RESTARTS, announce, rests_between_steps
from arena.core.matches.models import Absence, Claim
from arena.play.connected.messages import player_key
from arena.play.workers.attendance import SECONDS_BETWEEN_CALLS, Attendance, Peer, peer_in, peer_of
from arena.play.workers.runner import Runner

# An answer that takes longer than this may be the start of an outage.
SECONDS_UNTIL_SUSPICIOUS = 1
SECONDS_BETWEEN_VERDICTS = 0.05
# After an outage TCP waits for up to as long again before it resends, so players come back far apart.
GRACE = 45
SILENCE_TO_START_AGAIN = 2
PATIENCE_WHILE_THEIR_MACHINES_ARE_UP = 60
PATIENCE_WHILE_THE_ROOM_ANSWERS = 120
MOST_WITNESSES = 12
WITNESS_SEEN_WITHIN = timedelta(minutes=1)
# So that bots which are merely slow together cannot have every timeout excused.
INQUIRIES_A_SEAT = 4
ROUNDS_FOR_ANOTHER_INQUIRY = 25
# Longer than a deadline, so that an address is still missed when the calls made through it time out.
SECONDS_AN_ADDRESS_IS_MISSED = 60
# A broken bus says so again within this time.
SECONDS_THE_BUS_STAYS_DOWN = 4


@dataclass
class Inquiry:
    runner: Runner
    players: dict[int, Peer]
    """By seat, all but the house bots."""
    witnesses: list[Peer]
    """The others whose sign of life would show that the network works."""
    opened_at: float
    own_trouble: bool
    held: bool = False
    listed: set[str] = field(default_factory=set)
    """The keys for which it has stored an `Absence`."""
    evidence_since: dict[int, float] = field(default_factory=dict)
    """For each length of patience, since when the evidence for it has held."""

    @property
    def silent(self) -> dict[int, Peer]:
        return {number: self.players[number] for number in self.runner.silent}

    @property
    def signs_count_from(self) -> float:
        """A call can fail at once, a moment before the same outage reaches the others."""
        return max(self.opened_at - SECONDS_BETWEEN_CALLS, self.runner.asked_at + SECONDS_UNTIL_SUSPICIOUS)

    def keys(self, numbers: Iterable[int]) -> set[str]:
        return {bot.key for number in numbers if (bot := self.runner.seats[number].bot)}


class OutageWatch:
    def __init__(self, loop: Loop, start_again: Callable[[Runner], None], runners: Iterable[Runner]) -> None:
        """`runners` is a live view of the worker's."""
        self._loop, self._start_again, self._runners = loop, start_again, runners
        self._attendance = Attendance(loop)
        self._inquiries: dict[Runner, Inquiry] = {}
        self._opened: dict[Runner, Counter[int]] = {}
        self._given_up: set[str] = set()
        """The bots that stayed away through a hold. They are not waited for until they play cleanly again."""
        self._addresses: dict[str, float] = {}
        self._began = timezone.now()
        self._bus_down_at = self._room_read_at = -math.inf
        self._room: list[Peer] = []
        self._absent: set[str] = set()
        self._room_is_returning = self._lost_an_address = self._judging = False
        bus.subscribe(BusDown, self._on_bus_down)

    def close(self) -> None:
        bus.unsubscribe(BusDown, self._on_bus_down)
        self._attendance.close()

    @property
    def bus_is_down(self) -> bool:
        return self._loop.now - self._bus_down_at < SECONDS_THE_BUS_STAYS_DOWN

    def inquire(self, runner: Runner, number: int) -> bool:
        """Takes up the silence of a seat, and says whether it does. If so, `Runner.end_inquiry` will follow."""
        if runner in self._inquiries:
            return True
        match, bot = runner.match, runner.seats[number].bot
        opened = self._opened.setdefault(runner, Counter())
        if (
            bot is None
            or bot.key in self._given_up
            or opened[number] >= INQUIRIES_A_SEAT + runner.referee.rounds_played // ROUNDS_FOR_ANOTHER_INQUIRY
            or (not match.rated and any(seat.kind == Kind.HTTP for seat in runner.seats))
        ):
            return False
        self._read_the_room()
        on_the_network = [runner.seats[n] for n in runner.lines if runner.seats[n].kind != Kind.FILE]
        players = {seat.number: peer_in(seat, self._addresses) for seat in on_the_network}
        peer = players[number]
        witnesses = _witnesses_among(
            (it for n, it in players.items() if n not in runner.referee.forfeits), peer
        )
        if not witnesses and match.rated:
            # A command is not on the bus, so it cannot hear bots that connect out.
            room = [it for it in self._room if it.url or not match.reserved_for_id]
            witnesses = _witnesses_among(room, peer)[:MOST_WITNESSES]
        cut_off = self._lost_an_address and not witnesses and not peer.is_local
        # Excusing a listening bot starts the match again, and one bot alone must never get it as far as void.
        may_excuse = not peer.url or match.losses < MOST_RESTARTS - 1
        own_trouble = may_excuse and (cut_off or self._has_own_trouble(runner, number, peer, bot.key))
        was_there = number in runner.heard or (match.rated and bot.online)
        if not own_trouble and not (witnesses and was_there):
            return False
        opened[number] += 1
        self._inquiries[runner] = Inquiry(runner, players, witnesses, self._loop.now, own_trouble)
        if not self._judging:
            self._judging = True
            self._loop.call_later(0, self._judge_all)
        return True

    def drop_inquiry(self, runner: Runner) -> None:
        self._inquiries.pop(runner, None)

    def forget(self, runner: Runner) -> None:
        self.drop_inquiry(runner)
        self._opened.pop(runner, None)
        for number in runner.heard if self._given_up else ():
            if (bot := runner.seats[number].bot) and not runner.referee.fault_counts[number]:
                self._given_up.discard(bot.key)

    def watch(self) -> None:
        """Call it every `SECONDS_BETWEEN_CALLS`. It gathers evidence early, as an outage may end before a deadline."""
        since = self._loop.now - SECONDS_UNTIL_SUSPICIOUS
        slow = (it for it in self._runners if it.asked_at < since and it.is_waiting and not it.match.debug)
        bots = {seat.bot for runner in slow for seat in runner.seats if seat.bot and seat.kind == Kind.SOCKET}
        self._attendance.call([Peer(player_key(bot.pk)) for bot in bots])

    def tick(self) -> None:
        """Frees the bots whose held matches were voided, or lost with their worker."""
        self._read_addresses()
        unclaimed = Absence.objects.filter(back_at=None).exclude(key__in=Claim.objects.values("key"))
        if unclaimed.exists():
            unclaimed.update(back_at=timezone.now())
            announce([])

    def _judge_all(self) -> None:
        self._call_everyone()
        for inquiry in list(self._inquiries.values()):
            if not inquiry.held:
                self._weigh(inquiry)
        if held := [inquiry for inquiry in self._inquiries.values() if inquiry.held]:
            self._review(held)
        self._judging = bool(self._inquiries)
        if self._judging:
            all_held = all(inquiry.held for inquiry in self._inquiries.values())
            self._loop.call_later(
                SECONDS_BETWEEN_CALLS if all_held else SECONDS_BETWEEN_VERDICTS, self._judge_all
            )

    def _call_everyone(self) -> None:
        peers: set[Peer] = set()
        lost: set[Peer] = set()
        for inquiry in self._inquiries.values():
            peers.update(inquiry.witnesses)
            lost.update(inquiry.silent.values())
            # A bot is pinged in the middle of its match only if no witness settles the matter.
            since = max(inquiry.opened_at, inquiry.signs_count_from)
            overdue = self._loop.now - since > SECONDS_BETWEEN_CALLS
            if inquiry.held or (overdue and not self._any_heard(inquiry.witnesses, since)):
                peers.update(inquiry.players.values())
        if any(inquiry.held for inquiry in self._inquiries.values()):
            self._read_the_room()
            peers.update(self._room[:MOST_WITNESSES])
        self._attendance.call(peers, lost=lost)

    def _any_heard(self, peers: Iterable[Peer], since: float) -> bool:
        return any(self._attendance.heard(peer, since) for peer in peers)

    def _weigh(self, inquiry: Inquiry) -> None:
        """Holds the match, or lets the fault stand, or waits for more evidence."""
        silent, asked_at = inquiry.silent.values(), inquiry.runner.asked_at
        everyone = [*silent, *inquiry.witnesses]
        # Going on gives nobody a second chance, but starting again would. So that takes a silence which lasts.
        since = inquiry.opened_at + SILENCE_TO_START_AGAIN if any(peer.url for peer in silent) else asked_at
        if inquiry.own_trouble or all(self._attendance.missed(peer, since) for peer in everyone):
            inquiry.held = True
        elif self._any_heard(everyone, inquiry.signs_count_from):
            self.drop_inquiry(inquiry.runner)
            inquiry.runner.end_inquiry(excused=())

    def _review(self, held: list[Inquiry]) -> None:
        """Ends the holds that can end, and keeps the `Absence` rows true. The organiser ends one by deleting those."""
        stored = dict(Absence.objects.values_list("key", "back_at"))
        away: set[str] = set()
        given_up: set[str] = set()
        ended = {}
        for inquiry in held:
            back = self._back(inquiry)
            missing = inquiry.keys(inquiry.runner.silent - back)
            if (
                self._all_are_back(inquiry, back)
                or inquiry.listed - stored.keys()
                or self._waited_enough(inquiry)
            ):
                ended[inquiry.runner] = back
                given_up |= missing
            else:
                away |= missing
                inquiry.listed |= missing
        away -= given_up
        noted = {key for key, back_at in stored.items() if back_at is None}
        returned = noted.intersection(key for it in held for key in it.listed) - away
        if away - noted or returned or ended:
            with exclusive():
                Absence.objects.filter(key__in=given_up | (away - noted)).delete()
                Absence.objects.bulk_create(Absence(key=key) for key in away - noted)
                Absence.objects.filter(key__in=returned).update(back_at=timezone.now())
                presence.set_online(Bot.objects.filter(key__in=given_up), False)
                announce(inquiry.runner.match.pk for inquiry in held)
        self._given_up |= given_up
        for runner, back in ended.items():
            if any(self._inquiries[runner].players[number].url for number in back):
                self._start_again(runner)
            else:
                self.drop_inquiry(runner)
                runner.end_inquiry(excused=back)

    def _back(self, inquiry: Inquiry) -> set[int]:
        """The silent seats that answer again. A listening bot on its own must bring a witness back with it."""
        steady = self._attendance.is_steady
        believed = inquiry.own_trouble or any(
            steady(it) or it in inquiry.players.values() for it in inquiry.witnesses
        )
        return {
            number for number, peer in inquiry.silent.items() if steady(peer) and (believed or not peer.url)
        }

    def _all_are_back(self, inquiry: Inquiry, back: set[int]) -> bool:
        return back == inquiry.runner.silent and all(
            map(self._attendance.is_steady, inquiry.players.values())
        )

    def _waited_enough(self, inquiry: Inquiry) -> bool:
        steady, silent, now = self._attendance.is_steady, list(inquiry.silent.values()), self._loop.now
        match = inquiry.runner.match
        room_answers = any(map(steady, _witnesses_among(self._room[:MOST_WITNESSES], silent[0])))
        evidence = {
            GRACE: any(map(steady, [*silent, *inquiry.witnesses])),
            PATIENCE_WHILE_THEIR_MACHINES_ARE_UP: all(map(self._attendance.machine_is_up, silent)),
            PATIENCE_WHILE_THE_ROOM_ANSWERS: room_answers or not match.rated or match.reserved_for_id,
        }
        since = {wait: inquiry.evidence_since.get(wait, now) for wait, holds in evidence.items() if holds}
        inquiry.evidence_since = since
        return any(now - began > wait for wait, began in since.items())

    def _has_own_trouble(self, runner: Runner, number: int, peer: Peer, key: str) -> bool:
        """Whether the bot may not have found its way back yet, after a restart or an outage."""
        if self.bus_is_down and not peer.url:
            return True
        if number in runner.heard:
            # It goes on from the same request, so waiting for a straggler gives it no second chance.
            lagging = key in self._absent or self._attendance.missed(peer, runner.asked_at)
            return not peer.url and self._room_is_returning and lagging
        arena_restarted = runner.match.created_at < self._began and self._loop.now < GRACE
        resumed = runner.referee.rounds_played > 0 and not rests_between_steps(runner.match)
        return arena_restarted or resumed or (self._room_is_returning and runner.match.rated)

    def _read_the_room(self) -> None:
        if self._loop.now - self._room_read_at < SECONDS_BETWEEN_CALLS:
            return
        self._room_read_at = self._loop.now
        self._read_addresses()
        # A listening bot that nobody checks any more may still be marked online.
        known = Q(last_seen__gt=timezone.now() - WITNESS_SEEN_WITHIN) | Q(key__in=Claim.objects.values("key"))
        there = Q(kind=Kind.SOCKET) | (Q(kind=Kind.HTTP) & known)
        bots = Bot.objects.filter(~policy.BARRED, there, online=True).order_by("pk")
        peers = list(dict.fromkeys(peer_of(bot, self._addresses) for bot in bots))
        # Spread over the room, so that one person's many bots cannot be all the witnesses.
        random.Random(self._began.microsecond).shuffle(peers)
        self._room = sorted(peers, key=lambda peer: peer.is_local)
        lately = Q(back_at=None) | Q(back_at__gt=timezone.now() - timedelta(seconds=GRACE))
        absences = dict(Absence.objects.filter(lately).values_list("key", "back_at"))
        self._room_is_returning = bool(absences)
        self._absent = {key for key, back_at in absences.items() if back_at is None}

    def _read_addresses(self) -> None:
        now = self._loop.now
        # IPv6 addresses come and go by design.
        current = {address: now for address in own_addresses() if ":" not in address}
        missed = {a: seen for a, seen in self._addresses.items() if now - seen < SECONDS_AN_ADDRESS_IS_MISSED}
        self._addresses = missed | current
        self._lost_an_address = len(self._addresses) > len(current)

    def _on_bus_down(self, message: BusDown) -> None:
        self._bus_down_at = self._loop.now


def _witnesses_among(peers: Iterable[Peer], silent: Peer) -> list[Peer]:
    return [peer for peer in peers if peer != silent and (silent.is_local or not peer.is_local)]
