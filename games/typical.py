"""What a match with given settings is usually like, going by a few among the game's random house bots."""

from functools import lru_cache
from statistics import fmean
from typing import NamedTuple

from games.registry import get_game
from games.settings import Settings
from games.table import play_out

SAMPLE_MATCHES = 20
SAMPLE_ROUNDS = 3000


class Typical(NamedTuple):
    rounds: float
    most_rounds: int
    calls: int
    """To a listening bot for each of its moves: 2 in a game with reports."""
    share_of_rounds: float
    """Those in which a seat moves: 1 if all move at once, and a half if two take turns."""
    winning_score: float | None
    """In a game that is a race to a score."""


def typical_match(slug: str, settings: Settings, seats: int = 2) -> Typical:
    return _sample(slug, tuple(settings.items()), seats)


@lru_cache(maxsize=256)
def _sample(slug: str, items: tuple[tuple[str, float], ...], seats: int) -> Typical:
    game, settings = get_game(slug), dict(items)
    rounds: list[int] = []
    while len(rounds) < SAMPLE_MATCHES and sum(rounds) < SAMPLE_ROUNDS:
        referee = play_out(game, [game.house_bot("random")] * seats, len(rounds), **settings)
        rounds.append(referee.rounds_played)
    moves = [move is not None for each in referee.transcript.moves for move in each]
    lengths = [settings[setting.name] for setting in game.settings if setting.sets_length]
    best = max(referee.state.scores)
    return Typical(
        fmean(rounds),
        max(rounds),
        1 + (referee.rules.report(referee.state, 0) is not None),
        fmean(moves),
        next((length for length in lengths if 0.9 * length <= best <= 1.2 * length), None),
    )
