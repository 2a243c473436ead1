"""One scan of the configured networks, and the players among its answers."""

import sys
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from arena.base.adapters import live_addresses
from arena.base.addresses import (
    THIS_MACHINE,
    Address,
    bound_to,
    own_addresses,
    parse_address,
    resolve,
    server_of,
)
from arena.base.names import listed
from arena.core.events.models import Room
from arena.play.discovery.idle_pings import ping_idle
from arena.play.discovery.networks import addresses_in, describe, networks_to_scan
from arena.play.discovery.ping import games_with_about
from arena.play.discovery.pinging import LOCAL_NETWORK, PingResult, Target
from arena.play.discovery.presence import watched_bots
from games.contract import Game
from games.registry import all_games

SECONDS_TO_ANSWER = 3


class FoundPlayer(NamedTuple):
    name: str
    game: str
    address: Address
    key: str
    ping_id: str = ""
    latency_ms: float | None = None


class NetworkScan:
    def __init__(self, game: Game | None) -> None:
        """With a game, it also looks for bots on that game's usual ports, and by its `about` call."""
        self._ports = game.protocol.ports if game else ()
        self._games = games_with_about([game.slug] if game else [])
        self._own = own_addresses()
        self._networks = networks_to_scan(live_addresses())
        self.networks = [describe(network, self._ports) for network in self._networks]
        self.probed = self.total = 0
        self._elsewhere = self._unroutable = 0
        self.players: list[FoundPlayer] = []
        self._ids: set[tuple[str, str]] = set()
        self._names_by_server: dict[str, list[str]] = {}

    def run(self) -> Iterator[tuple[list[PingResult], list[FoundPlayer]]]:
        """Yields the results as they come, with the new players among them."""
        addresses = addresses_in(self._networks, self._ports)
        unasked = dict.fromkeys(
            Target(it, server_of(resolve(it, self._own).key), "", self._games) for it in addresses
        )
        self.total = len(unasked)
        # A busy server is skipped. It gets a second try, since it may only have been busy with another ping.
        for _ in range(2):
            for results in ping_idle(list(unasked), SECONDS_TO_ANSWER):
                for result in results:
                    del unasked[result.target]
                    if not result.target.server.startswith(THIS_MACHINE):
                        self._elsewhere += 1
                        self._unroutable += result.unroutable
                self.probed += len(results)
                yield results, [player for result in results for player in self._add(result)]
        # The rest are playing a match, which shows that they are there.
        playing = {target.address for target in unasked}
        for bot in watched_bots().filter(online=True):
            if replace(address := parse_address(bot.url), path="") in playing:
                self.players.append(FoundPlayer(bot.name, bot.game, address, bot.key))
        self.probed = self.total

    @property
    def problem(self) -> str:
        """Since macOS 15, a program without the Local Network permission is told that no machine has a route."""
        if sys.platform == "darwin" and 0 < self._unroutable == self._elsewhere:
            return f"macOS let the scan reach no other machine. {LOCAL_NETWORK}"
        return ""

    def _add(self, result: PingResult) -> list[FoundPlayer]:
        """Two answers are one player only if they share an id, or a name and a port of this machine."""
        ping, place, server = result.ping, result.target.address, result.target.server
        if ping is None or ping.name in (names := self._names_by_server.setdefault(server, [])):
            return []
        # A second name on one port of this machine is a second program, bound to another of its addresses.
        program = bound_to(server, place.host) if names else resolve(place).key
        names.append(ping.name)
        new = [
            FoundPlayer(ping.name, game, address, program + address.path, ping.id, result.latency_ms)
            for game, address in ping.games.items()
            if (game, ping.id) not in self._ids
        ]
        self._ids.update((player.game, ping.id) for player in new if ping.id)
        self.players += new
        return new


def game_in_hand() -> Game | None:
    event = Room.get().event
    return all_games().get(event.game) if event else None


def what_to_check(networks: list[str], game: Game | None) -> list[str]:
    """For when nobody was found."""
    if not networks:
        return ["Scanning is off, since ARENA_SCAN is set to off. Unset it, or add bots by their URLs."]
    ports = listed([str(port) for port in game.protocol.ports]) if game and game.protocol.ports else ""
    return [
        *([f"{game.title} bots are also found on ports {ports}."] if game and ports else []),
        'A player listens on port 6001 and answers GET /ping with {"name": "Some Name"}.',
        "It must listen on 0.0.0.0. On localhost, only its own machine can reach it.",
        "Its machine's firewall must let port 6001 in. Guest Wi-Fi often lets nothing in: connect out instead.",
        "It must be on a network that the scan covers. ARENA_SCAN names others, as in 10.0.0.0/22.",
        f"To try one out: arena bot {game.slug if game else next(iter(all_games()))} random",
    ]
