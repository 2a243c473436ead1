"""Adds up results, and puts the sums in order."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from games.competition.formats.fixtures import Entrant, Fixture, Placing
from games.ranking import shared_ranks


@dataclass(slots=True)
class Standing:
    entrant: int
    withdrawn: bool = False
    rank: int = 1
    points: float = 0
    wins: int = 0
    """Byes included."""
    draws: int = 0
    losses: int = 0
    byes: int = 0
    score: int = 0

    @property
    def played(self) -> int:
        return self.wins + self.draws + self.losses - self.byes

    @property
    def points_shown(self) -> str:
        return f"{self.points:.2f}".rstrip("0").rstrip(".")


def tally(entrants: Iterable[Entrant], fixtures: Iterable[Fixture], draw_worth: float) -> dict[int, Standing]:
    """Each entrant's sums, not yet ranked."""
    sums = {entrant.number: Standing(entrant.number, bool(entrant.withdrawal)) for entrant in entrants}
    for _, _, numbers, result in fixtures:
        if len(numbers) == 1:
            standing = sums[numbers[0]]
            standing.byes += 1
            standing.wins += 1
            standing.points += 1
        elif result:
            ranks = tuple([placing.rank for placing in result])
            for number, (rank, score, forfeited) in zip(numbers, result, strict=True):
                standing = sums[number]
                standing.score += score
                standing.points += _points(ranks, rank, 0 if forfeited else draw_worth)
                if rank > 1:
                    standing.losses += 1
                elif ranks.count(1) > 1:
                    standing.draws += 1
                else:
                    standing.wins += 1
    for standing in sums.values():
        # Thirds and fifths added in another order must still come out equal.
        standing.points = round(standing.points, 6)
    return sums


def ranked(standings: Iterable[Standing], merit: Callable[[Standing], Any]) -> list[Standing]:
    """Best first. Equals share a rank, and are listed by seed."""
    listed = list(standings)
    for standing, rank in zip(listed, shared_ranks([merit(standing) for standing in listed]), strict=True):
        standing.rank = rank
    return sorted(listed, key=lambda standing: (standing.rank, standing.entrant))


def outcome(result: Sequence[Placing], seat: int) -> str:
    """`win`, `draw` or `loss`, as `tally` counts it."""
    if result[seat].rank > 1:
        return "loss"
    return "draw" if sum(placing.rank == 1 for placing in result) > 1 else "win"


@lru_cache(maxsize=1024)
def _points(ranks: tuple[int, ...], rank: int, draw_worth: float) -> float:
    """The share of its opponents that a seat placed above. Between two, that is 1, a draw's worth or 0."""
    beaten = sum(other > rank for other in ranks)
    return (beaten + draw_worth * (ranks.count(rank) - 1)) / (len(ranks) - 1)
