"""Turns the answers to a scan into players. Two machines with one name are two players."""

from dataclasses import dataclass

from arena.base.addresses import Address, bound_to, resolve
from arena.play.discovery.sweep import Echo


@dataclass(frozen=True)
class Find:
    name: str
    game: str
    address: Address
    key: str
    ping_id: str = ""
    latency_ms: float | None = None


class Finds:
    """Answers merge only when they share an id, or a port and a name on this machine's own addresses."""

    def __init__(self) -> None:
        self.players: list[Find] = []
        self._ids: set[tuple[str, str]] = set()
        self._names_by_server: dict[str, list[str]] = {}

    def add(self, echo: Echo) -> list[Find]:
        """The players that are new."""
        ping, server = echo.ping, echo.target.server
        # Only this machine's servers are reached by more than one address.
        if ping is None or ping.name in (names := self._names_by_server.setdefault(server, [])):
            return []
        # A second name on one of its ports is a second program, bound to another of its addresses.
        place = echo.target.address
        program = bound_to(server, place.host) if names else resolve(place).key
        names.append(ping.name)
        new = [
            Find(ping.name, game, address, program + address.path, ping.id, echo.latency_ms)
            for game, address in ping.games.items()
            if (game, ping.id) not in self._ids
        ]
        self._ids.update((find.game, ping.id) for find in new if ping.id)
        self.players += new
        return new
