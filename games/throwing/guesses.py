"""Several hundred simple guesses at the next throw, from the history of a match alone.

Moves are numbers. Those below `size` lie on a circle, where each beats the half of the circle behind it. A
game may have further symbols: they count as history, but are never guessed.

A guess need not be right, only consistently related to the truth, since the predictor tries each one at every
rotation. That is also why guesses about our own next move are useful: they are what the opponent expects.
Memory is fixed at the start and does not grow with the match.
"""

from collections import deque

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]
Numbers = NDArray[np.intp]

SITUATIONS = 4
MATCHING_WINDOW = 1024
COUNT_MEMORIES = (1, 0.9, 0.5)
"""What a count keeps each time its context comes up again."""

# For each anchor, the contexts in which moves are counted, as steps round the circle from that anchor.
# `own2` is our move two rounds ago, `gap` is the step from their move to ours, `step` is a player's step from
# its move before, and `beat6` is the round's place in a period of six.
CONTEXTS = {
    "zero": (
        "",
        *("own1", "own1 own2", "own1 own2 own3", "own1 own2 own3 own4"),
        *("their1", "their1 their2", "their1 their2 their3", "their1 their2 their3 their4"),
        *("own1 their1", "own1 their1 own2", "own1 their1 their2", "own1 their1 own2 their2"),
        "own1 their1 own2 their2 own3 their3",
        *("own2", "their2", "own2 their2"),
        *("situation", "situation their1"),
    ),
    "their1": ("", "gap1", "gap1 gap2", "their_step", "gap1 own_step their_step", "beat2", "beat5", "beat6"),
    "own1": ("", "own_step"),
    "their2": ("",),
    "own2": ("",),
}


def payoffs(size: int) -> Floats:
    """By own move and their move: 1 for a win, -1 for a loss."""
    ahead = np.subtract.outer(np.arange(size), np.arange(size)) % size
    return np.array(np.sign(ahead) * np.where(ahead <= size // 2, 1, -1), np.float32)


class MarkovCounts:
    """Guesses from what each player threw in the same context before, over long and short memories."""

    def __init__(self, size: int, symbols: int) -> None:
        self.size = size
        ranges = {
            "zero": 1,
            **{f"{who}{age}": symbols for who in ("own", "their") for age in (1, 2, 3, 4)},
            **dict.fromkeys(("gap1", "gap2", "own_step", "their_step"), size),
            "beat2": 2,
            "beat5": 5,
            "beat6": 6,
            "situation": SITUATIONS,
        }
        places = {name: place for place, name in enumerate(ranges)}
        contexts = [(anchor, context.split()) for anchor, each in CONTEXTS.items() for context in each]
        self.anchor_places = np.array([places[anchor] for anchor, _ in contexts])
        # Each context owns a block of rows, and its facts are the digits of a row's number in that block.
        self.digits = np.zeros((len(contexts), len(places)), np.intp)
        self.blocks = np.zeros(len(contexts), np.intp)
        rows = 0
        for index, (_, names) in enumerate(contexts):
            self.blocks[index], block = rows, 1
            for name in names:
                self.digits[index, places[name]] = block
                block *= ranges[name]
            rows += block
        self.counts = np.zeros((rows, len(COUNT_MEMORIES), 2, size), np.float32)
        self.memories = np.array(COUNT_MEMORIES, np.float32)[:, None, None]
        same = np.eye(size, dtype=np.float32)
        # Three ways to read counts: the best answer to them, the commonest move, and the rarest.
        self.readings = np.hstack([payoffs(size).T, same, -same])
        self.marks = np.zeros((symbols, symbols, size), np.float32)
        self.marks[:size] = same[np.subtract.outer(np.arange(size), np.arange(symbols)) % size]
        self.own, self.theirs = deque([0] * 4, 4), deque([0] * 4, 4)
        self.rounds = 0

    def guesses(self, situation: int) -> Numbers:
        own, theirs, size, rounds = self.own, self.theirs, self.size, self.rounds
        steps = own[0] - theirs[0], own[1] - theirs[1], own[0] - own[1], theirs[0] - theirs[1]
        beats = rounds % 2, rounds % 5, rounds % 6
        situation = min(situation, SITUATIONS - 1)
        facts = np.array([0, *own, *theirs, *[step % size for step in steps], *beats, situation])
        self.rows = self.blocks + self.digits @ facts
        self.anchors = facts[self.anchor_places][:, None]
        self.seen = self.counts.take(self.rows, axis=0)
        read = (self.seen.reshape(-1, size) @ self.readings).reshape(len(self.rows), -1, size)
        found: Numbers = read.argmax(2) + self.anchors
        return found.ravel()

    def learn(self, own: int, theirs: int) -> None:
        marks = self.marks[[theirs, own], self.anchors]
        self.counts[self.rows] = self.seen * self.memories + marks[:, None]
        self.own.appendleft(own)
        self.theirs.appendleft(theirs)
        self.rounds += 1


class HistoryMatches:
    """Guesses what followed the longest earlier run like the present one: of our moves, theirs, or both."""

    def __init__(self, symbols: int) -> None:
        self.symbols = symbols
        self.newest_first = np.full((3, MATCHING_WINDOW), -1, np.int32)
        self.run_by_lag = np.zeros((3, MATCHING_WINDOW), np.int32)

    def guesses(self) -> Numbers:
        latest = self.run_by_lag.argmax(1)
        earliest = -1 - self.run_by_lag[:, ::-1].argmax(1)
        return self.newest_first[:2].take(np.concatenate([latest, earliest]), axis=1).ravel().astype(np.intp)

    def learn(self, own: int, theirs: int) -> None:
        newest = np.array([[own], [theirs], [own * self.symbols + theirs]], np.int32)
        self.run_by_lag += 1
        self.run_by_lag *= self.newest_first == newest
        self.newest_first[:, 1:] = self.newest_first[:, :-1]
        self.newest_first[:, :1] = newest


class Guesses:
    def __init__(self, size: int, symbols: int) -> None:
        self.markov = MarkovCounts(size, symbols)
        self.matches = HistoryMatches(symbols)

    def guesses(self, situation: int) -> Numbers:
        """Always as many, in the same order. They may run round the circle more than once."""
        (own, own_before, *_), (theirs, theirs_before, *_) = self.markov.own, self.markov.theirs
        reflexes = [0, own, theirs, own_before, theirs_before]
        reflexes += [own + theirs, own - theirs, theirs - own, -own - theirs]
        return np.concatenate([self.markov.guesses(situation), self.matches.guesses(), reflexes])

    def learn(self, own: int, theirs: int) -> None:
        self.markov.learn(own, theirs)
        self.matches.learn(own, theirs)
