"""One scan of the configured networks."""

from collections.abc import Iterator
from dataclasses import replace

from arena.base.addresses import Address, own_addresses, parse_address, resolve, server_of
from arena.play.discovery.finds import Find, Finds
from arena.play.discovery.networks import addresses_in, describe, networks_to_scan
from arena.play.discovery.presence import watched_bots
from arena.play.discovery.sweep import Echo, Target
from arena.play.discovery.visits import visit

SECONDS_TO_ANSWER = 3


class Search:
    def __init__(self) -> None:
        self._own = own_addresses()
        self._networks = networks_to_scan(self._own)
        self.networks = [describe(network) for network in self._networks]
        self.probed = self.total = 0
        self._finds = Finds()
        self._busy: list[Find] = []

    @property
    def players(self) -> list[Find]:
        return self._finds.players + self._busy

    def run(self) -> Iterator[tuple[list[Echo], list[Find]]]:
        """Yields the answers as they come, with the new players among them."""
        addresses = addresses_in(self._networks)
        unheard = dict.fromkeys(Target(it, server_of(resolve(it, self._own).key)) for it in addresses)
        self.total = len(unheard)
        # Those that were busy get a second chance, since it may have been only with another ping.
        for _ in range(2):
            for echoes in visit(list(unheard), SECONDS_TO_ANSWER):
                for echo in echoes:
                    del unheard[echo.target]
                self.probed += len(echoes)
                yield echoes, [find for echo in echoes for find in self._finds.add(echo)]
        self._recall({target.address for target in unheard})
        self.probed = self.total

    def _recall(self, passed_over: set[Address]) -> None:
        """A bot in a match is not called, but it is there."""
        for bot in watched_bots().filter(online=True):
            address = parse_address(bot.url)
            if replace(address, path="") in passed_over:
                self._busy.append(Find(bot.name, bot.game, address, bot.key))


def what_to_check(networks: list[str]) -> list[str]:
    """For when nobody was found."""
    if not networks:
        return ["Scanning is off, since ARENA_SCAN is set to off. Unset it, or add bots by their URLs."]
    return [
        'A player listens on port 6001 and answers GET /ping with {"name": "Some Name"}.',
        "It must listen on 0.0.0.0. On localhost, only its own machine can reach it.",
        "Its machine's firewall must let port 6001 in. Guest Wi-Fi often lets nothing in: connect out instead.",
        "It must be on a network that the scan covers. ARENA_SCAN names others, as in 10.0.0.0/22.",
        "To try one out: arena bot attrition random",
    ]
