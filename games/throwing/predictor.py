"""The champions' predictor: weighs the guesses and names the move most likely to win.

Every guess is tried at every rotation, which covers an opponent who expects it, or expects us to expect that.
Two kinds of judge weigh these candidates. Scorers back the ones that have won most, and so catch a simple
opponent in a few rounds. Regressions add up many weak signs, and so read opponents that no one guess
explains. The judges are in turn trusted by their own decayed scores.
"""

import numpy as np

from games.throwing.guesses import Floats, Guesses, payoffs

# Each is (what it keeps of its past per round, how far one round moves it).
SCORERS = ((1, 0.3), (0.98, 0.6), (0.9, 1), (0.7, 1.5))
REGRESSIONS = ((1, 0.003), (0.99, 0.008))
TRUST = ((0.997, 0.2), (0.95, 0.2))

# Candidates further behind than this count as this far, which keeps clear of slow subnormal arithmetic.
HOPELESS = -30


class Predictor:
    """Call `best_move` and then `learn`, once each in every round. Moves are numbered as in `guesses`."""

    def __init__(self, size: int, symbols: int) -> None:
        self.size = size
        self.guesses = Guesses(size, symbols)
        self.payoffs = payoffs(size)
        self.same = np.eye(size, dtype=np.float32)
        self.rotations = self.same[np.add.outer(np.arange(size), np.arange(size)) % size]
        self.judge_memory, self.judge_rate = _columns(SCORERS + REGRESSIONS)
        self.trust_memory, self.trust_rate = _columns(TRUST)
        judges, candidates = len(self.judge_rate), len(self.guesses.guesses(0)) * size
        self.weights = np.zeros((judges, candidates), np.float32)
        self.trust = np.zeros((len(TRUST), judges), np.float32)

    def best_move(self, situation: int = 0) -> int:
        """`situation` is anything else that the opponent's move may depend on, as a small number."""
        scorers, size = len(SCORERS), self.size
        guesses = self.guesses.guesses(situation) % size
        self.candidates = self.rotations.take(guesses, axis=0).reshape(-1, size)
        backing = np.concatenate([_softmax(self.weights[:scorers]), self.weights[scorers:]])
        merits = backing @ self.candidates
        self.forecasts = _softmax(merits[scorers:])
        merits[scorers:] = self.forecasts @ self.payoffs.T
        self.picks = merits.argmax(1)
        return int((_softmax(self.trust).sum(0) @ merits).argmax())

    def learn(self, own: int, theirs: int) -> None:
        if theirs < self.size:
            gains = self.payoffs[:, theirs]
            lessons = np.empty((len(self.weights), self.size), np.float32)
            lessons[: len(SCORERS)] = gains
            lessons[len(SCORERS) :] = self.same[theirs] - self.forecasts
            self.weights *= self.judge_memory
            self.weights += (lessons * self.judge_rate) @ self.candidates.T
            self.trust *= self.trust_memory
            self.trust += self.trust_rate * gains[self.picks]
        self.guesses.learn(own, theirs)


def _columns(pairs: tuple[tuple[float, float], ...]) -> tuple[Floats, Floats]:
    table = np.array(pairs, np.float32)
    return table[:, :1], table[:, 1:]


def _softmax(rows: Floats) -> Floats:
    powers: Floats = np.exp(np.maximum(rows - rows.max(1, keepdims=True), HOPELESS))
    powers /= powers.sum(1, keepdims=True)
    return powers
