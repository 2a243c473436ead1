"""Adds up results, and puts the sums in order."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import groupby, pairwise, permutations
from operator import itemgetter
from typing import Any, NamedTuple

from games.competition.formats.fixtures import Entrant, Fixture, Placing

HEAD_TO_HEAD = "head-to-head"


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
    bye_score: float = 0
    """What its byes add to its score in the ranking."""
    completed: int = 0
    """The matches that it played without forfeiting. A medal takes at least one."""
    measure: float = 0
    """The figure by which its format ranks it first of all. A knockout has none."""
    buchholz: float | None = None
    tie_break: str = ""
    """What put it above the next in the standings, if the two were level on the main count."""

    @property
    def played(self) -> int:
        return self.wins + self.draws + self.losses - self.byes


class Criterion(NamedTuple):
    """One step of a ranking. It orders the entrants that the steps before it left level."""

    values: Callable[[list[Standing]], Sequence[Any]]
    """One for each of those entrants. The greater ranks higher."""
    tie_break: str = ""
    """Its name, if the standings should say when it separated two entrants."""


def by(value: Callable[[Standing], Any], tie_break: str = "") -> Criterion:
    return Criterion(lambda level: [value(standing) for standing in level], tie_break)


def head_to_head(fixtures: Sequence[Fixture]) -> Criterion:
    """Wins minus losses in the matches among the level entrants alone."""
    leads: dict[int, Counter[int]] = defaultdict(Counter)

    def values(level: list[Standing]) -> list[int]:
        # Read only when a tie needs it, since a large round robin has 125,000 fixtures.
        for _, _, numbers, result in () if leads else fixtures:
            for (one, ours), (other, theirs) in permutations(zip(numbers, result or (), strict=False), 2):
                leads[one][other] += (ours.rank < theirs.rank) - (ours.rank > theirs.rank)
        return [sum(leads[one.entrant][other.entrant] for other in level) for one in level]

    return Criterion(values, HEAD_TO_HEAD)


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
                standing.completed += not forfeited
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


def ranked(standings: Iterable[Standing], *criteria: Criterion) -> list[Standing]:
    """Best first. Those that no criterion separates share a rank, and are listed by seed."""
    listed: list[Standing] = []
    for group in _ordered(sorted(standings, key=lambda standing: standing.entrant), criteria):
        for standing in group:
            standing.rank = len(listed) + 1
        listed += group
    return listed


def _ordered(level: list[Standing], criteria: Sequence[Criterion]) -> list[list[Standing]]:
    """The groups that stay level after all of the criteria, best first."""
    if len(level) < 2 or not criteria:
        return [level]
    values, name = criteria[0]
    valued = sorted(zip(values(level), level, strict=True), key=itemgetter(0), reverse=True)
    parts = [
        (value, _ordered([standing for _, standing in equals], criteria[1:]))
        for value, equals in groupby(valued, itemgetter(0))
    ]
    for (ours, groups), (theirs, _) in pairwise(parts if name else ()):
        figures = "" if name == HEAD_TO_HEAD else f", {shown(ours)} to {shown(theirs)}"
        groups[-1][-1].tie_break = f"ahead on {name}{figures}"
    return [group for _, groups in parts for group in groups]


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


def shown(number: float) -> str:
    return f"{number:,.2f}".rstrip("0").rstrip(".")
