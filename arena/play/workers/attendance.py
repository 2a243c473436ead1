"""Signs of life from players, as evidence of whether the network to them works.

A player that connects out is asked through the web processes, which ping its socket. A bot that listens gets
`GET /ping` if its match has lost it. Otherwise it may be playing, and only gets a connection with no request in it.
"""

import errno
import math
from collections import defaultdict
from collections.abc import Collection
from functools import partial
from typing import NamedTuple

import pycurl

from arena.base import bus
from arena.base.addresses import THIS_MACHINE, bracketed, parse_address
from arena.base.calls.client import IGNORED_BYTES, Client
from arena.base.calls.loop import Loop
from arena.core.bots.models import Bot, Kind
from arena.core.matches.models import Seat
from arena.play.connected.bus_messages import Present, RollCall
from arena.play.connected.messages import player_key
from arena.play.discovery.ping import PING
from games.faults import Failure, FaultKind

SECONDS_BETWEEN_CALLS = 0.5
SECONDS_TO_ANSWER = 1.5
# Calls and answers further apart than this belong to different runs.
LONGEST_GAP = 2.5


class Peer(NamedTuple):
    """A player as the network sees it."""

    key: str
    url: str = ""
    """Only for a bot that listens."""
    pinned_ip: str = ""
    is_local: bool = False
    """It runs on the arena's own machine, so it answers even when the network is away."""


def peer_of(bot: Bot, own_addresses: Collection[str]) -> Peer:
    if bot.kind == Kind.HTTP:
        return Peer(bot.key, bot.url, bot.pinned_ip, bot.key.startswith(THIS_MACHINE))
    return Peer(player_key(bot.pk), is_local=bot.owner_ip in own_addresses)


def peer_in(seat: Seat, own_addresses: Collection[str]) -> Peer:
    return (
        peer_of(seat.bot, own_addresses) if seat.bot else Peer(player_key(None, seat.match_id, seat.number))
    )


class Attendance:
    def __init__(self, loop: Loop) -> None:
        self._loop = loop
        self._heard_at: defaultdict[str, float] = defaultdict(lambda: -math.inf)
        self._heard_since: dict[str, float] = {}
        """When each one's present run of answers began."""
        self._missed_at: defaultdict[str, float] = defaultdict(lambda: -math.inf)
        self._reached_at: defaultdict[str, float] = defaultdict(lambda: -math.inf)
        self._called_at: defaultdict[str, float] = defaultdict(lambda: -math.inf)
        self._unanswered_since: dict[str, float] = {}
        self._under_way: set[str] = set()
        bus.subscribe(Present, self._on_present)

    def close(self) -> None:
        bus.unsubscribe(Present, self._on_present)

    def call(self, peers: Collection[Peer], *, lost: Collection[Peer] = ()) -> None:
        """Asks each for a sign of life, unless it was asked just now. `lost` are those that failed a call."""
        now, connected = self._loop.now, []
        for peer in peers:
            key = peer.key
            if now - self._called_at[key] < SECONDS_BETWEEN_CALLS * 0.9:
                continue
            if now - self._called_at[key] > LONGEST_GAP:
                self._unanswered_since.pop(key, None)
            self._called_at[key] = now
            if now - self._unanswered_since.setdefault(key, now) > SECONDS_TO_ANSWER:
                self._missed_at[key] = now
                self._heard_since.pop(key, None)
            if not peer.url:
                connected.append(key)
            elif key not in self._under_way:
                self._under_way.add(key)
                (self._ping if peer in lost else self._knock)(peer)
        if connected:
            bus.to_web(RollCall(connected))

    def heard(self, peer: Peer, since: float) -> bool:
        return self._heard_at[peer.key] >= since

    def missed(self, peer: Peer, since: float) -> bool:
        """Whether it has left calls unanswered at any time since then, even if it answers again now."""
        return self._missed_at[peer.key] >= since

    def is_steady(self, peer: Peer) -> bool:
        """Whether it has answered for a second. One sign is too few: after an outage it may be an old packet."""
        heard_at = self._heard_at[peer.key]
        lately = self._loop.now - heard_at < LONGEST_GAP
        return lately and heard_at - self._heard_since.get(peer.key, math.inf) > 1

    def machine_is_up(self, peer: Peer) -> bool:
        """Whether its machine has just taken or refused a connection."""
        return self._loop.now - self._reached_at[peer.key] < 3 * LONGEST_GAP

    def _hear(self, key: str) -> None:
        now = self._loop.now
        if now - self._heard_at[key] > LONGEST_GAP:
            self._heard_since.pop(key, None)
        self._heard_at[key] = now
        self._heard_since.setdefault(key, now)
        if (
            now - self._unanswered_since.pop(key, now) > SECONDS_TO_ANSWER
            and now - self._called_at[key] < LONGEST_GAP
        ):
            self._missed_at[key] = now

    def _on_present(self, message: Present) -> None:
        for player in message.players:
            self._hear(player)

    def _probed(self, key: str, *, alive: bool, reached: bool) -> None:
        self._under_way.discard(key)
        if reached:
            self._reached_at[key] = self._loop.now
        if alive:
            self._hear(key)

    def _ping(self, peer: Peer) -> None:
        def on_reply(seconds: float, body: bytes, failure: Failure | None) -> None:
            # Any reaction will do, even hanging up, since many bots have no /ping.
            silent = failure and failure.kind in (FaultKind.TIMEOUT, FaultKind.NO_CONNECTION)
            self._probed(peer.key, alive=not silent, reached=client.connected or client.refused)
            client.close()

        client = Client(
            self._loop, parse_address(peer.url), SECONDS_TO_ANSWER, on_reply, pinned_ip=peer.pinned_ip
        )
        client.send(PING, IGNORED_BYTES)

    def _knock(self, peer: Peer) -> None:
        address, curl = parse_address(peer.url), pycurl.Curl()
        curl.setopt(pycurl.URL, f"http://{bracketed(peer.pinned_ip or address.host)}:{address.port}")
        curl.setopt(pycurl.CONNECT_ONLY, True)
        curl.setopt(pycurl.PROXY, "")
        curl.setopt(pycurl.NOSIGNAL, True)
        curl.setopt(pycurl.CONNECTTIMEOUT_MS, int(1000 * SECONDS_TO_ANSWER))
        self._loop.begin_transfer(curl, partial(self._on_knocked, peer.key, curl))

    def _on_knocked(self, key: str, curl: pycurl.Curl, code: int, description: str) -> None:
        refused = curl.getinfo(pycurl.OS_ERRNO) == errno.ECONNREFUSED
        curl.close()
        self._probed(key, alive=not code, reached=not code or refused)
