"""Results with the range that luck leaves open. Each interval is one of 95%."""

import math
from collections.abc import Sequence
from statistics import fmean
from typing import NamedTuple

import numpy

Z = 1.96
SIMULATED_TOURNAMENTS = 2_000


class Estimate(NamedTuple):
    value: float
    low: float
    high: float

    def in_words(self, form: str) -> str:
        """The value, and its range in brackets."""
        value, low, high = (format(it, form) for it in self)
        return value if low == high else f"{value} ({low.rstrip('%')}–{high})"


def share(points: Sequence[float]) -> Estimate:
    """Wilson's interval, which stays open after a run of wins."""
    count, mean = len(points), fmean(points)
    middle, width = mean + Z**2 / (2 * count), Z * math.sqrt((mean * (1 - mean) + Z**2 / (4 * count)) / count)
    low, high = ((middle + it) / (1 + Z**2 / count) for it in (-width, width))
    return Estimate(round(mean, 3), round(abs(low), 3), round(high, 3))


def mean(scores: Sequence[float]) -> Estimate:
    middle, width = fmean(scores), Z * _error_of_mean([scores])
    return Estimate(round(middle, 1), round(middle - width, 1), round(middle + width, 1))


def places(results: Sequence[Sequence[Sequence[float]]]) -> list[Estimate]:
    """Takes each player's results, opponent by opponent. The range is that of its places when luck is rolled again."""
    # Rounded, so that equal results tie whatever the order in which they were added.
    means = numpy.array([fmean(it for some in each for it in some) for each in results]).round(9)
    # A few equal results do not show that there is no luck, so each player is allowed one surprise more.
    surprise = numpy.ptp([it for each in results for some in each for it in some]) / 2
    errors = [math.hypot(_error_of_mean(each), surprise / sum(map(len, each))) for each in results]
    rolled = numpy.random.default_rng(0).normal(means, errors, (SIMULATED_TOURNAMENTS, len(means)))
    found = []
    for at, own in enumerate(means):
        place, others = 1 + int((means > own).sum()), 1 + (rolled > rolled[:, [at]]).sum(axis=1)
        low, high = numpy.percentile(others, (2.5, 97.5), method="nearest")
        found.append(Estimate(place, min(int(low), place), max(int(high), place)))
    return found


def _error_of_mean(groups: Sequence[Sequence[float]]) -> float:
    """Only the spread against one opponent is luck: the opponents themselves are given."""
    variance = sum(len(some) * numpy.var(some, ddof=1) for some in groups if len(some) > 1)
    return math.sqrt(variance) / sum(map(len, groups))
