"""Finds the games: each folder below this one that has a `game.py`, and each `arena.games` entry point."""

from functools import cache
from importlib import import_module
from importlib.metadata import entry_points
from pathlib import Path

from games.contract import Game
from games.errors import unknown


@cache
def all_games() -> dict[str, Game]:
    here = Path(__file__).parent
    folders = sorted(".".join(path.parent.relative_to(here).parts) for path in here.rglob("game.py"))
    found: list[Game] = [import_module(f"games.{folder}.game").GAME for folder in folders]
    found += [entry.load() for entry in entry_points(group="arena.games")]
    return {game.slug: game for game in found}


def get_game(name: str) -> Game:
    """The game with this slug or title, in any letter case."""
    games, typed = all_games(), name.strip().lower()
    if game := games.get(typed) or next(
        (each for each in games.values() if each.title.lower() == typed), None
    ):
        return game
    raise unknown("game", name, games)
