"""A test of which of two bots is better, which may be looked at after every trial.

A trial goes to the new bot (+1), to the old (-1) or to neither (0), and the new bot's edge is their mean. A
claim about the edge is put to a gambler who bets against it in every trial. Were the claim true, the bets
would be fair at best, and the chance of ever multiplying the money by 1/risk would be at most risk (Ville's
inequality). So stopping at the first verdict adds no error.
"""

import math
from dataclasses import dataclass
from enum import StrEnum

MOST_TRIALS = 400
"""By default. It is enough to find a bot that takes 60% of the trials."""
BETS = (0.05, 0.1, 0.2, 0.4, 0.6, 0.9)
"""Shares of the gambler's money. Small ones find a slight edge, and large ones find a clear edge soon."""


class Verdict(StrEnum):
    NEW = "new"
    OLD = "old"
    LEVEL = "level"
    """Any edge is smaller than the margin."""
    UNDECIDED = "undecided"


@dataclass
class SequentialTest:
    risk: float = 0.05
    """The most that the chance of a wrong verdict can be."""
    margin: float = 0.1
    new: int = 0
    old: int = 0
    level: int = 0

    @property
    def trials(self) -> int:
        return self.new + self.old + self.level

    def add(self, outcome: int) -> None:
        self.new += outcome > 0
        self.old += outcome < 0
        self.level += outcome == 0

    def verdict(self) -> Verdict:
        if self._shows_more_than(0, self.new, self.old):
            return Verdict.NEW
        if self._shows_more_than(0, self.old, self.new):
            return Verdict.OLD
        if self._shows_more_than(-self.margin, self.new, self.old) and self._shows_more_than(
            -self.margin, self.old, self.new
        ):
            return Verdict.LEVEL
        return Verdict.UNDECIDED

    def interval(self) -> tuple[float, float]:
        """The edges, in whole percent, that the trials do not rule out. Like a verdict, it holds at any time."""

        def least(wins: int, losses: int) -> float:
            edges = (percent / 100 for percent in range(99, -100, -1))
            return next((edge for edge in edges if self._shows_more_than(edge, wins, losses)), -1)

        return least(self.new, self.old), -least(self.old, self.new)

    def _shows_more_than(self, edge: float, wins: int, losses: int) -> bool:
        """Whether a side with this record has an edge above `edge`. Each side gets half of the risk."""
        record = ((1, wins), (-1, losses), (0, self.level))
        stake = 1 + max(edge, 0)  # So that a lost trial never costs all the money.
        growths = [
            sum(count * math.log1p(bet / stake * (outcome - edge)) for outcome, count in record)
            for bet in BETS
        ]
        best = max(growths)
        growth = best + math.log(sum(math.exp(each - best) for each in growths) / len(BETS))
        return growth >= math.log(2 / self.risk)
