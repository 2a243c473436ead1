"""What the field's bots share."""

from collections import defaultdict

from games.builtin.dynamite.player import OWN, THEIRS, Scorekeeper
from games.builtin.dynamite.rules import BEATS, DYNAMITE, MOVES, PAPER, ROCK, SCISSORS, WATERBOMB

HAND = (ROCK, PAPER, SCISSORS)
ANSWER = {ROCK: PAPER, PAPER: SCISSORS, SCISSORS: ROCK, DYNAMITE: WATERBOMB, WATERBOMB: ROCK}
PAYOFF = {(own, theirs): (theirs in BEATS[own]) - (own in BEATS[theirs]) for own in MOVES for theirs in MOVES}
USUAL = {ROCK: 0.3, PAPER: 0.3, SCISSORS: 0.3, DYNAMITE: 0.09, WATERBOMB: 0.01}


class Entrant(Scorekeeper):
    def __init__(self, briefing, dice):
        super().__init__(briefing, dice)
        self.own, self.theirs = [], []
        self.prepare()

    def prepare(self):
        pass

    def learn(self, theirs):
        """Called while the position is still that of the round just played."""

    def observe(self, report):
        self.learn(report)
        self.own.append(self.thrown)
        self.theirs.append(report)
        super().observe(report)

    @property
    def stake(self):
        return self.position.stake

    @property
    def sticks(self):
        return self.position.dynamite[OWN]

    @property
    def their_sticks(self):
        return self.position.dynamite[THEIRS]

    def chance(self, probability):
        return self.dice.random() < probability

    def plain(self):
        return self.any_of(HAND)

    def blast(self):
        return DYNAMITE if self.sticks else self.plain()

    def douse(self):
        return WATERBOMB if self.their_sticks else self.plain()

    def price(self, share=1.0):
        """The stake from which its sticks suffice for that share of the rounds still to come."""
        stake, chances = 1, self.rounds_left() * share
        while chances / 3 > max(self.sticks, 0.5):
            stake, chances = stake + 1, chances / 3
        return stake + max(0, (chances - self.sticks) / (chances * 2 / 3))

    def gains(self, odds, price):
        """What each move that it can throw is worth against these odds, less the price of a stick."""
        odds = {move: odd for move, odd in odds.items() if move != DYNAMITE or self.their_sticks}
        scale = self.stake / (sum(odds.values()) or 1)
        gains = {own: scale * sum(odd * PAYOFF[own, move] for move, odd in odds.items()) for own in MOVES}
        gains[DYNAMITE] -= price
        if not self.sticks:
            del gains[DYNAMITE]
        return gains

    def best(self, gains, noise=0.001):
        return max(gains, key=lambda move: gains[move] + noise * self.stake * self.dice.random())


class Counts:
    """Moves seen in each context. A context's counts fade by `memory` whenever it comes up."""

    def __init__(self, memory=1.0, prior=1.0):
        self.memory = memory
        self.seen = defaultdict(lambda: {move: prior * odd for move, odd in USUAL.items()})

    def add(self, context, move):
        seen = self.seen[context]
        for each in seen:
            seen[each] *= self.memory
        seen[move] += 1

    def odds(self, context):
        seen = self.seen[context]
        total = sum(seen.values())
        return {move: count / total for move, count in seen.items()}
