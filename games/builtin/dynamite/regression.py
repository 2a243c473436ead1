"""A Bayesian logistic regression that learns case by case, as an extended Kalman filter.

It knows how unsure it is of each weight, so it moves fast on the first few cases and settles afterwards.
"""

from math import exp, pi, sqrt

import numpy as np
from numpy.typing import NDArray

Vector = NDArray[np.float64]

DRIFT = 0.002
"""The share of its first doubt that comes back with each case, since an opponent may change its ways."""

SURE = 30


class Regression:
    def __init__(self, doubts: Vector) -> None:
        """`doubts` are the variances of the weights, which all start at 0."""
        self.weights = np.zeros(len(doubts))
        self.covariance = np.diag(doubts)
        self.drift = DRIFT * doubts

    def predict(self, signs: Vector, prior_log_odds: float) -> float:
        self.spread = self.covariance @ signs
        self.variance = float(self.spread @ signs)
        log_odds = (prior_log_odds + float(self.weights @ signs)) / sqrt(1 + pi / 8 * self.variance)
        self.chance = 1 / (1 + exp(min(-log_odds, SURE)))
        return self.chance

    def learn(self, happened: bool) -> None:
        """The outcome of the case last predicted."""
        curvature = self.chance * (1 - self.chance)
        damping = 1 / (1 + curvature * self.variance)
        self.weights += self.spread * ((happened - self.chance) * damping)
        certainty_gained = self.spread * sqrt(curvature * damping)
        self.covariance -= certainty_gained[:, None] * certainty_gained
        self.covariance.flat[:: len(self.weights) + 1] += self.drift
