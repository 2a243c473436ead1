"""Pings many servers in parallel, with at most one call at a time to each."""

import re
from collections import deque
from collections.abc import Generator, Iterable
from contextlib import closing
from typing import NamedTuple

from arena.base.addresses import THIS_MACHINE, Address
from arena.base.calls.client import Client
from arena.base.calls.loop import Loop
from arena.play.discovery.ping import PING, Ping, read_about, read_ping
from games.faults import Failure
from games.registry import get_game

# Linux's ARP table holds 1,024 addresses, and calls beyond that fail.
AT_ONCE = 900
# Few enough that the time taken to start them does not show in the first one's latency.
STARTS_PER_TURN = 8
# A batch ends this long after the last call was started, so that a /24's prompt players appear together.
SECONDS_PER_BATCH = 0.04
LONGEST_BATCH = 0.2
LOCAL_NETWORK = (
    "Allow the terminal that runs the arena under System Settings > Privacy & Security > Local Network, "
    "then restart the terminal."
)


class Target(NamedTuple):
    address: Address
    server: str
    """As `server_of` gives it. A server's targets are pinged in the order given."""
    pinned_ip: str = ""
    games: tuple[str, ...] = ()
    """If `/ping` names no games, the `about` calls of these are tried in turn."""


class PingResult(NamedTuple):
    target: Target
    connected: bool
    refused: bool
    unroutable: bool
    status: int
    """0 if no reply came."""
    seconds: float
    ping: Ping | None
    about: bytes = b""
    """The reply to the last `about` call, if that succeeded."""

    @property
    def latency_ms(self) -> float | None:
        return round(self.seconds * 1000, 1) if self.status else None


def ping_all(targets: Iterable[Target], deadline: float) -> Generator[list[PingResult], None, None]:
    """Yields a result for each target, in batches as they come."""
    by_server: dict[str, deque[Target]] = {}
    for target in targets:
        by_server.setdefault(target.server, deque()).append(target)
    waiting = deque(by_server.values())
    under_way: dict[str, Client] = {}
    heard: list[PingResult] = []

    def call(queue: deque[Target]) -> None:
        target = queue.popleft()
        unasked = list(target.games)
        game, best = "", None

        def hear(seconds: float, body: bytes, failure: Failure | None) -> None:
            nonlocal game, best
            ping = None if failure else _read(target, game, body)
            if ping or not best:
                state = client.connected, client.refused, client.unroutable, client.status
                best = PingResult(target, *state, seconds, ping)
            if unasked and client.connected and (not ping or ping.assumed):
                game = unasked.pop(0)
                client.send(get_game(game).protocol.about or PING)
                return
            under_way.pop(target.server).close()
            heard.append(best._replace(about=body) if game and not failure else best)
            if queue:
                waiting.appendleft(queue)

        client = under_way[target.server] = Client(
            loop, target.address, deadline, hear, pinned_ip=target.pinned_ip, fresh_connections=True
        )
        client.send(PING)

    with closing(Loop()) as loop:
        last_start = last_batch = 0.0
        try:
            while waiting or under_way:
                for _ in range(min(STARTS_PER_TURN, len(waiting), AT_ONCE - len(under_way))):
                    call(waiting.popleft())
                    last_start = loop.now
                loop.turn(0 if waiting and len(under_way) < AT_ONCE else SECONDS_PER_BATCH / 2)
                due = loop.now > min(
                    max(last_start, last_batch) + SECONDS_PER_BATCH, last_batch + LONGEST_BATCH
                )
                if heard and (due or not (waiting or under_way)):
                    yield heard.copy()
                    heard.clear()
                    last_batch = loop.now
        finally:
            for client in under_way.values():
                client.close()


def ping_once(
    address: Address, deadline: float, pinned_ip: str = "", games: tuple[str, ...] = ()
) -> PingResult:
    [[result]] = ping_all([Target(address, "", pinned_ip, games)], deadline)
    return result


def _read(target: Target, game: str, body: bytes) -> Ping | None:
    if not game:
        return read_ping(target.address, body)
    # A name is public and an address is not, so this holds just enough for an author to know their bot by.
    machine = (
        "" if target.server.startswith(THIS_MACHINE) else f"{re.split('[.:]', target.address.host)[-1]}-"
    )
    return read_about(target.address, body, game, f"{game}-{machine}{target.address.port}")
