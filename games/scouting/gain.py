"""Whether a new version of a bot does better than an old one that met the same opponents on the same seeds."""

import math
from collections.abc import Collection, Sequence
from statistics import NormalDist, fmean, variance
from typing import NamedTuple

CONFIDENCE = 0.95


class Gain(NamedTuple):
    """The mean gain in a match, and the interval that holds the true one."""

    mean: float
    low: float
    high: float

    @property
    def verdict(self) -> str:
        return "better" if self.low > 0 else "worse" if self.high < 0 else "too close to call"


def gain_of(differences: Collection[Sequence[float]], step: float | None = None) -> Gain:
    """For each opponent, the new version's result minus the old one's on each seed.

    The opponents are fixed, so only the spread against each is luck. A few matches can agree by luck too, so the
    spread of two more differences of `step` is added. By default that is the largest spread that was seen.
    """
    count = sum(map(len, differences))
    if step is None:
        step = max(max(some) - min(some) if len(some) > 2 else max(map(abs, some)) for some in differences)
    spread = sum(len(some) * variance(some) if len(some) > 1 else some[0] ** 2 for some in differences)
    margin = NormalDist().inv_cdf((1 + CONFIDENCE) / 2) * math.sqrt(spread + 2 * step**2) / count
    mean = fmean(each for some in differences for each in some)
    return Gain(mean, mean - margin, mean + margin)
