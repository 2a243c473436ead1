"""The summary of a series of results."""

from math import sqrt
from statistics import fmean, variance
from typing import NamedTuple


class Estimate(NamedTuple):
    mean: float
    error: float
    """One standard error."""

    @classmethod
    def of(cls, results):
        return cls(fmean(results), sqrt(variance(results) / len(results)))

    @classmethod
    def across(cls, estimates):
        """The mean of independent estimates."""
        means, errors = zip(*estimates, strict=True)
        return cls(fmean(means), sqrt(sum(error**2 for error in errors)) / len(errors))

    def __str__(self):
        return f"{self.mean:+.1f} ± {self.error:.1f}"


def verdict(targets):
    """Prints whether each target is met, and gives the exit status."""
    print()
    for target, met in targets.items():
        print(f"{'met' if met else 'MISSED'}: {target}")
    return 0 if all(targets.values()) else 1
