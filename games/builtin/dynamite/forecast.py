"""How likely the opponent is to throw dynamite or a waterbomb now.

High stakes come up only a few dozen times in a match. So each sign has one weight that all raised stakes share
and one for the stake at hand, and what is learnt at one stake is the first guess at the next. Our own past throws
are among the signs, so the forecast also learns how the opponent reacts to them.
"""

from collections.abc import Hashable
from math import log

import numpy as np

from games.builtin.dynamite.player import THEIRS, TOP_STAKE
from games.builtin.dynamite.regression import Regression, Vector
from games.builtin.dynamite.rules import DYNAMITE, WATERBOMB, Position

PLAIN, WATER, BLAST = range(3)
KINDS = {WATERBOMB: WATER, DYNAMITE: BLAST}

RAISED_STAKES = 3
"""Stakes of 2, of 3, and of more have weights of their own."""

RATE_MEMORIES = np.array([0, 0.6, 0.85, 0.96])[:, None]
COUNT_MEMORY = 0.98
LONGEST_LULL = 40
SHARED_DOUBT, STAKE_DOUBT = 0.6, 0.2
WATERBOMB_LOG_ODDS = -2


class Signs:
    """What may foretell the kind of the opponent's throw, as numbers of about unit size."""

    def __init__(self) -> None:
        self.last_throws = [False] * 4
        self.totals = np.zeros((TOP_STAKE + 1, len(RATE_MEMORIES), len(self.last_throws)))
        self.visits = np.full((TOP_STAKE + 1, len(RATE_MEMORIES), 1), 0.5)
        self.kinds_lately: list[tuple[tuple[int, int], ...]] = [()] * (TOP_STAKE + 1)
        self.counts: dict[Hashable, list[float]] = {}
        self.lull = 0

    def read(self, position: Position, affordable: float) -> Vector:
        stake = self.stake = min(position.stake, TOP_STAKE)
        own_sticks, their_sticks = position.dynamite
        raised, lately = stake > 1, self.kinds_lately[stake]
        contexts = [
            stake,
            (stake, position.moves),
            (raised, lately[-1:]),
            (raised, lately[-2:]),
            (raised, *[own for own, _ in lately]),
            (raised, self.lull),
        ]
        self.seen = [
            self.counts.setdefault((own_sticks > 0, context), [0.0] * 3) for context in enumerate(contexts)
        ]
        signs = [1, affordable, 3 * (own_sticks == 0), their_sticks == 0, *self.last_throws]
        for plain, water, blast in self.seen:
            signs += _evidence(blast, plain + water), _evidence(water, plain)
        rates = self.totals[stake] / self.visits[stake]
        return np.concatenate([signs, 2 * rates.ravel() - 0.5])

    def learn(self, own: int, theirs: int) -> None:
        stake = self.stake
        self.last_throws = [own == BLAST, own == WATER, theirs == BLAST, theirs == WATER]
        self.totals[stake] = self.totals[stake] * RATE_MEMORIES + self.last_throws
        self.visits[stake] = self.visits[stake] * RATE_MEMORIES + 1
        self.kinds_lately[stake] = (*self.kinds_lately[stake][-2:], (own, theirs))
        self.lull = 0 if theirs == BLAST else min(self.lull + 1, LONGEST_LULL)
        for seen in self.seen:
            seen[:] = [COUNT_MEMORY * count for count in seen]
            seen[theirs] += 1


class Forecast:
    """Call `chances` and then `learn`, once each in every round."""

    def __init__(self, opening: Position) -> None:
        self.signs = Signs()
        size = len(self.signs.read(opening, 0))
        calm = np.full(size, SHARED_DOUBT)
        raised = np.concatenate([calm, np.full(size * RAISED_STAKES, STAKE_DOUBT)])
        self.models = [(Regression(doubts), Regression(doubts)) for doubts in (calm, raised)]

    def chances(self, position: Position, rounds_left: float) -> tuple[float, float]:
        """Of dynamite and of a waterbomb."""
        stake, their_sticks = position.stake, position.dynamite[THEIRS]
        # Each stake is a third as common as the one below, so this is above 0 where their sticks would last.
        affordable = max(-2, min(2, stake - 1 - log(rounds_left / (their_sticks + 0.5), 3)))
        signs = self.signs.read(position, affordable)
        if stake > 1:
            blocks = np.zeros((1 + RAISED_STAKES, len(signs)))
            blocks[0] = blocks[min(stake - 1, RAISED_STAKES)] = signs
            signs = blocks.ravel()
        self.blast, self.water = self.models[stake > 1]
        self.armed = their_sticks > 0
        blast = self.blast.predict(signs, affordable / 2 - 1) if self.armed else 0
        return blast, (1 - blast) * self.water.predict(signs, WATERBOMB_LOG_ODDS)

    def learn(self, own: str, theirs: str) -> None:
        if self.armed:
            self.blast.learn(theirs == DYNAMITE)
        if theirs != DYNAMITE:
            self.water.learn(theirs == WATERBOMB)
        self.signs.learn(KINDS.get(own, PLAIN), KINDS.get(theirs, PLAIN))


def _evidence(cases_for: float, cases_against: float) -> float:
    return 0.4 * log((cases_for + 0.3) / (cases_against + 0.3))
