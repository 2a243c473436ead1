"""The challenger's side of a gauntlet's matches, and the game's own measure of them."""

from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache
from statistics import fmean
from typing import NamedTuple

from arena.core.matches.models import Seat, Status
from arena.features.training.sparring.models import Gauntlet
from games.contract import Game

PERCENT_FOR = {"win": 100, "draw": 50, "loss": 0}


class Result(NamedTuple):
    match: int
    outcome: str
    """`win`, `draw` or `loss` once it is finished, and otherwise the match's status."""
    note: str
    opponent: str
    conditions: tuple[object, ...]
    """Equal for two matches with the same seat, seed, settings and rules."""
    rounds: int
    version: int
    score: int
    best_other_score: int
    faults: int
    forfeited: bool

    @property
    def played(self) -> bool:
        return self.outcome in PERCENT_FOR

    def measure(self, game: Game) -> float:
        """The score in a game that is ranked by score. In any other, the percentage won, where a draw is half."""
        return self.score if game.ranked_by_score else PERCENT_FOR[self.outcome]


def results_of(gauntlet: Gauntlet) -> list[Result]:
    read = _read.__wrapped__ if gauntlet.open_matches().exists() else _read
    return read(gauntlet, gauntlet.created_at)


@lru_cache(maxsize=512)
def _read(gauntlet: Gauntlet, created_at: object) -> list[Result]:
    """The cache is for ended gauntlets. `created_at` only keys it, since a database may use an id again."""
    fields = ("status", "note", "rounds_played", "seed", "settings", "rules_version")
    columns = ("match", "opponent", "seat", *(f"match__{field}" for field in fields))
    # Matches are read before seats, so that none shows as finished with the scores from before its end.
    bouts = list(gauntlet.bouts.order_by("match").values_list(*columns))
    seats = defaultdict(list)
    for seat in Seat.objects.filter(match__bout__gauntlet=gauntlet).values_list(named=True):
        seats[seat.match_id].append(seat)
    results = []
    for match, opponent, number, outcome, note, rounds, seed, settings, rules in bouts:
        own, others = seats[match].pop(number), seats[match]
        if outcome == Status.FINISHED:
            outcome = "loss" if own.rank > 1 else "draw" if any(it.rank == 1 for it in others) else "win"
        conditions = (opponent, number, seed, rules, *sorted(settings.items()))
        scores = own.score, max(other.score for other in others)
        side = own.bot_version, *scores, own.faults, own.forfeited
        results.append(Result(match, outcome, note, opponent, conditions, rounds, *side))
    return results


def by_opponent(results: Iterable[Result]) -> dict[str, list[Result]]:
    grouped = defaultdict(list)
    for result in results:
        grouped[result.opponent].append(result)
    return grouped


def measure(game: Game, results: Iterable[Result]) -> float | None:
    played = [result.measure(game) for result in results if result.played]
    return fmean(played) if played else None


def in_words(game: Game, value: float | None) -> str:
    if value is None:
        return ""
    return f"{value:,.1f} {game.score_name} a match" if game.ranked_by_score else f"{value:.0f}% won"
