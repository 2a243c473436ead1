"""What gauntlets and comparisons share: how their matches are drawn up."""

from collections.abc import Sequence
from dataclasses import replace
from random import Random

from arena.base.actors import OPERATOR
from arena.base.names import tell_apart
from arena.core.bots.players import Player, read_players
from arena.core.events.models import Room
from arena.core.matches.models import Lease, Match
from arena.core.matches.operations import read_seed
from games.contract import Game
from games.settings import Settings


class Sparring:
    """Unrated matches in one game, with seeds that all follow from one."""

    def __init__(
        self, game: Game, settings: Settings, seed: int | str | None, reserved_for: Lease | None
    ) -> None:
        self.game = game
        self.settings = settings
        self.house = read_players(game, [f"house:{name}" for name in game.house_bots], OPERATOR)
        self._seed = read_seed(seed)
        self._event = Room.get().event
        self._reserved_for = reserved_for

    def dice(self, number: int | str) -> Random:
        """Seeded anew for each number: an ended match shows its seed, which must not give away the next."""
        return Random(f"{self._seed}/{number}")

    def seats(self, players: int) -> range:
        """The seats that the bot on trial takes in turn: all of them in a game where the seat matters."""
        return range(players if self.game.seat_matters else 1)

    def draft(self, players: Sequence[Player], seed: int) -> tuple[Match, list[Player]]:
        match = Match(
            game=self.game.slug,
            settings=self.settings,
            seed=seed,
            event=self._event,
            reserved_for=self._reserved_for,
        )
        names = tell_apart(player.name for player in players)
        return match, [replace(player, name=name) for player, name in zip(players, names, strict=True)]


def seated(player: Player, seat: int, others: Sequence[Player]) -> list[Player]:
    return [*others[:seat], player, *others[seat:]]
