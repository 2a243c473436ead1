"""Ratings that allow for luck: a Bradley-Terry fit to all results at once, so their order does not matter.

A player whose strength is `d` above another's beats it with chance 1 / (1 + exp(-d)). A draw is half a win, and
a table of several is a duel between each two of them. A normal prior keeps the unbeaten at a finite rating and
puts groups that never met on one scale, with intervals as wide as that deserves.

Where a game is about points and not about beating the other, the rating is the mean score instead.
"""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

AVERAGE = 1500
POINTS_PER_STRENGTH = 400 / math.log(10)
"""As in Elo's system, 400 points are odds of ten to one."""
PRIOR_POINTS = 400
Z_95 = 1.96
PRECISION = 1e-8
MOST_STEPS = 100

Matrix = NDArray[np.floating[Any]]
Counts = NDArray[np.int32]
Result = Sequence[tuple[int, int]]
"""A match, as each seat's player (numbered from 0) and rank. The rank is `FORFEITED` for a seat that forfeited."""
FORFEITED = 10_000
"""Below every rank. Two that both forfeit have both lost, which tells nothing about which is the stronger."""


class Rating(NamedTuple):
    points: float
    margin: float
    """Half the width of the 95% interval."""


@dataclass(frozen=True)
class Tally:
    """Each matrix is by player and opponent."""

    wins: Counts
    draws: Counts
    losses: Counts
    weighted_wins: Matrix
    weighted_draws: Matrix
    matches: Counts
    """By player alone."""


@dataclass(frozen=True)
class Fit:
    points: Matrix
    covariance: Matrix
    groups: Counts
    """Players share a number when some chain of matches links them."""

    def rating(self, player: int) -> Rating:
        return Rating(float(self.points[player]), Z_95 * math.sqrt(max(self.covariance[player, player], 0)))

    def too_close_to_call(self, one: int, other: int) -> bool:
        """Whether the 95% interval of their difference holds zero. Two intervals may overlap when it does not."""
        variance = self.covariance[one, one] + self.covariance[other, other] - 2 * self.covariance[one, other]
        return bool(abs(self.points[one] - self.points[other]) <= Z_95 * math.sqrt(max(variance, 0)))


def tally(players: int, results: Iterable[Result]) -> Tally:
    by_size = defaultdict(list)
    for result in results:
        by_size[len(result)].append(result)
    wins, draws, both_lost = np.zeros((3, players, players), np.int32)
    weighted_wins, weighted_draws = np.zeros((2, players, players))
    matches = np.zeros(players, np.int32)
    # Whole numbers are added first, and then sizes in order, so that no rounding depends on the matches' order.
    for size in sorted(by_size):
        seated, ranks = np.array(by_size[size]).transpose(2, 0, 1)
        won, drawn = np.zeros((2, players, players), np.int32)
        for seat in range(size):
            player, rank = np.broadcast_to(seated[:, [seat]], seated.shape), ranks[:, [seat]]
            # One house bot may take several seats, and learns nothing from itself.
            rival = player != seated
            level, lost = rival & (rank == ranks), rank == FORFEITED
            for counts, outcome in (
                (won, rival & (rank < ranks)),
                (drawn, level & ~lost),
                (both_lost, level & lost),
            ):
                np.add.at(counts, (player[outcome], seated[outcome]), 1)
            first_seat = rival[:, :seat].all(axis=1)
            np.add.at(matches, seated[first_seat, seat], 1)
        # One placing decides all of a player's duels at a table. Among equals their sum varies (size + 1) / 3
        # times as much as that of separate duels would, so each counts that much less.
        weight = 3 / (size + 1)
        wins += won
        draws += drawn
        weighted_wins += weight * won
        weighted_draws += weight * drawn
    return Tally(wins, draws, wins.T + both_lost, weighted_wins, weighted_draws, matches)


def fit(tally: Tally) -> Fit:
    players = len(tally.matches)
    scored = tally.weighted_wins + tally.weighted_draws / 2
    duels = scored + scored.T
    posterior = _Posterior(scored)
    strengths = posterior.peak()
    expected = posterior.variances(strengths)
    # Draws make results vary less than a coin would. The floor keeps a few draws from passing for certainty.
    observed = np.maximum(expected - tally.weighted_draws[posterior.pairs] / 4, expected / 4)
    inverse = np.linalg.inv(posterior.curvature(expected))
    # The prior holds the strengths' mean at zero, and ratings are relative to it: its own doubt is left out.
    inverse -= inverse.sum(axis=0) / max(players, 1)
    covariance = inverse @ posterior.curvature(observed) @ inverse.T
    return Fit(
        AVERAGE + POINTS_PER_STRENGTH * strengths, POINTS_PER_STRENGTH**2 * covariance, _groups(duels > 0)
    )


def mean_scores(tally: Tally, seats: Sequence[tuple[int, int]]) -> Fit:
    """`seats` has a player and its score for each seat of each match."""
    players, scores = np.array(seats, np.int64).reshape(-1, 2).T
    size = len(tally.matches)
    counts = np.maximum(np.bincount(players, minlength=size), 1)
    means = np.bincount(players, scores, size) / counts
    # The whole field's spread counts as one more match, so that a few equal scores do not pass for certainty.
    squares = np.bincount(players, (scores - means[players]) ** 2, size) + (scores.var() if seats else 0)
    return Fit(means, np.diag(squares / counts**2), _groups(tally.wins + tally.draws + tally.losses > 0))


class _Posterior:
    """Its arrays are by pair, for each two that met, both ways round."""

    PRIOR = (POINTS_PER_STRENGTH / PRIOR_POINTS) ** 2

    def __init__(self, scored: Matrix) -> None:
        self.players = len(scored)
        self.pairs = np.nonzero(scored + scored.T)
        self.scored = scored[self.pairs]
        self.duels = self.scored + scored.T[self.pairs]

    def peak(self) -> Matrix:
        """Newton's method, with each step halved until it climbs."""
        strengths = np.zeros(self.players)
        for _ in range(MOST_STEPS):
            surprise = np.bincount(
                self.pairs[0], self.scored - self.duels * self._chances(strengths), self.players
            )
            step = np.linalg.solve(
                self.curvature(self.variances(strengths)), surprise - self.PRIOR * strengths
            )
            height = self._height(strengths)
            while np.abs(step).max(initial=0) > PRECISION and self._height(strengths + step) < height:
                step /= 2
            strengths += step
            if np.abs(step).max(initial=0) <= PRECISION:
                break
        return strengths

    def variances(self, strengths: Matrix) -> Matrix:
        chances = self._chances(strengths)
        return self.duels * chances * (1 - chances)

    def curvature(self, variances: Matrix) -> Matrix:
        matrix = np.diag(np.bincount(self.pairs[0], variances, self.players) + self.PRIOR)
        matrix[self.pairs] = -variances
        return matrix

    def _chances(self, strengths: Matrix) -> Matrix:
        chances: Matrix = (1 + np.tanh(self._leads(strengths) / 2)) / 2
        return chances

    def _height(self, strengths: Matrix) -> float:
        misfit = self.scored * np.logaddexp(0, -self._leads(strengths))
        return float(-misfit.sum() - self.PRIOR * (strengths**2).sum() / 2)

    def _leads(self, strengths: Matrix) -> Matrix:
        leads: Matrix = strengths[self.pairs[0]] - strengths[self.pairs[1]]
        return leads


def _groups(met: NDArray[np.bool_]) -> Counts:
    groups = np.zeros(len(met), np.int32)
    for first in range(len(met)):
        frontier = np.array([] if groups[first] else [first], int)
        while frontier.size:
            groups[frontier] = first + 1
            frontier = np.flatnonzero(met[frontier].any(axis=0) & (groups == 0))
    return groups
