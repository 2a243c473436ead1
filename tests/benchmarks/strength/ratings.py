"""Plays fields of known strength, and counts how often the 95% intervals hold the truth.

python -m tests.benchmarks.strength.ratings prints the table in docs/ratings.md.
"""

from itertools import combinations, pairwise
from typing import NamedTuple

import numpy as np

from games.competition import ratings


class Field(NamedTuple):
    title: str
    players: int
    spread: float
    """The standard deviation of the true ratings."""
    repeats: int = 0
    """Of a round robin. With 0, `matches` are played among players picked at random."""
    matches: int = 0
    seats: int = 2
    drawn: float = 0
    """The share of draws between equals."""


FIELDS = [
    Field("16 bots, one round robin", 16, 200, repeats=1),
    Field("16 bots, ten round robins", 16, 200, repeats=10),
    Field("16 equal bots, three round robins", 16, 0, repeats=3),
    Field("16 bots far apart, three round robins", 16, 400, repeats=3),
    Field("32 bots, about 5 matches each", 32, 300, matches=80),
    Field("16 bots, three round robins, a third drawn", 16, 200, repeats=3, drawn=1 / 3),
    Field("16 bots, 60 tables of 6", 16, 200, matches=60, seats=6),
    Field("16 bots, 20 tables of all", 16, 200, matches=20, seats=16),
]


def play(field, points, dice):
    strengths = points / ratings.POINTS_PER_STRENGTH
    tables = list(combinations(range(field.players), 2)) * field.repeats
    tables += [dice.choice(field.players, field.seats, replace=False) for _ in range(field.matches)]
    tables = np.array(tables)
    if field.seats > 2:
        # With Gumbel luck, each two at a table finish in order with just the chance that the model gives them.
        ranks = (-strengths[tables] - dice.gumbel(size=tables.shape)).argsort().argsort()
    else:
        expected = 1 / (1 + np.exp(strengths[tables[:, 1]] - strengths[tables[:, 0]]))
        draw = 4 * expected * (1 - expected) * field.drawn
        roll = dice.random(len(tables))
        ranks = np.stack([roll > expected + draw / 2, roll < expected - draw / 2], axis=1)
    return np.stack([tables, ranks], axis=2).tolist()


def coverage(field, events, seed):
    """The share of intervals that hold the truth, and of neighbours that are told apart in the wrong order."""
    dice = np.random.default_rng(seed)
    covered = miscalled = 0
    for _ in range(events):
        truth = dice.normal(0, field.spread, field.players)
        truth += ratings.AVERAGE - truth.mean()
        fit = ratings.fit(ratings.tally(field.players, play(field, truth, dice)))
        covered += sum(
            abs(fit.rating(n).points - truth[n]) <= fit.rating(n).margin for n in range(field.players)
        )
        miscalled += sum(
            truth[lower] >= truth[upper] and not fit.too_close_to_call(lower, upper)
            for lower, upper in pairwise(fit.points.argsort())
        )
    return covered / (events * field.players), miscalled / (events * (field.players - 1))


if __name__ == "__main__":
    for field in FIELDS:
        covered, miscalled = coverage(field, events=1000, seed=2)
        print(f"| {field.title} | {covered:.1%} | {miscalled:.2%} |")
