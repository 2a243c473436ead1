"""Finds the games: each folder below this one that has a `game.py`, and each `arena.games` entry point.

A game that breaks the contract is left out with a warning, so that it stops no other. Asking for it gives the cause.
"""

import logging
from functools import cache
from importlib.metadata import EntryPoint, entry_points
from pathlib import Path

from games.authoring.checks import AT_LOAD, cause_of
from games.authoring.packages import GROUP
from games.contract import Game
from games.errors import BrokenGame, Refusal, unknown

logger = logging.getLogger(__name__)

refused: dict[str, str] = {}
"""Why, by the name of the folder or entry point."""


def game_sources() -> list[EntryPoint]:
    here = Path(__file__).parent
    folders = sorted(path.parent.relative_to(here).parts for path in here.rglob("game.py"))
    local = [EntryPoint(parts[-1], f"games.{'.'.join(parts)}.game:GAME", GROUP) for parts in folders]
    local.sort(key=lambda source: not source.module.startswith("games.builtin."))
    return [*local, *entry_points(group=GROUP)]


@cache
def all_games() -> dict[str, Game]:
    games: dict[str, Game] = {}
    for source in game_sources():
        if source.module.startswith("games.builtin."):
            # The test suite checks these, which spares every command the time.
            games[source.name] = source.load()
            continue
        try:
            game = source.load()
            for check in AT_LOAD:
                check(game)
            if games.setdefault(game.slug, game) is not game:
                raise BrokenGame(f"Another game has the slug {game.slug} already.")
        except Exception as error:
            refused[source.name.lower()] = f"The game {source.name} was not loaded. {cause_of(error)}"
            logger.warning("%s", refused[source.name.lower()])
    return games


def get_game(name: str) -> Game:
    """The game with this slug or title, in any letter case."""
    games, typed = all_games(), name.strip().lower()
    if game := games.get(typed) or next((it for it in games.values() if it.title.lower() == typed), None):
        return game
    raise Refusal(refused[typed]) if typed in refused else unknown("game", name, games)
