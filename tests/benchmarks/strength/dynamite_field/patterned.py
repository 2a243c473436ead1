"""Bots whose throws follow a pattern, a bias or a reflex."""

from collections import Counter

from games.builtin.dynamite.rules import DYNAMITE, MOVES, PAPER, ROCK, SCISSORS, WATERBOMB
from tests.benchmarks.strength.dynamite_field.base import ANSWER, HAND, PAYOFF, Entrant


class Carousel(Entrant):
    """Goes round all five moves."""

    name = "carousel"

    def choose(self):
        move = MOVES[len(self.own) % 5]
        return self.blast() if move == DYNAMITE else move


class Songbook(Entrant):
    """Repeats a tune of 23 throws, with dynamite after two draws."""

    name = "songbook"

    def prepare(self):
        self.tune = [self.plain() for _ in range(23)]

    def choose(self):
        return self.blast() if self.stake > 2 else self.tune[len(self.own) % 23]


class Mirror(Entrant):
    """Copies the opponent's last move, dynamite and all."""

    name = "mirror"

    def choose(self):
        move = self.theirs[-1] if self.theirs else PAPER
        return self.blast() if move == DYNAMITE else move


class Avenger(Entrant):
    """Beats the opponent's last move, and throws dynamite after three losses in a row."""

    name = "avenger"

    def choose(self):
        if sum(PAYOFF[pair] for pair in zip(self.own[-3:], self.theirs[-3:], strict=True)) == -3:
            return self.blast()
        return ANSWER[self.theirs[-1]] if self.theirs else ROCK


class Lopsided(Entrant):
    """Random with a liking for scissors, and dynamite after half of all draws."""

    name = "lopsided"

    def choose(self):
        if self.stake > 1 and self.chance(0.5):
            return self.blast()
        return self.dice.choices((ROCK, PAPER, SCISSORS), (3, 3, 4))[0]


class Restless(Entrant):
    """Never repeats a move, and throws dynamite in every fifteenth round."""

    name = "restless"

    def choose(self):
        if len(self.own) % 15 == 14:
            return self.blast()
        return self.any_of([move for move in HAND if [move] != self.own[-1:]])


class Loyalist(Entrant):
    """Stays after a win, moves on after a loss, and gambles on dynamite or a waterbomb after a draw."""

    name = "loyalist"

    def choose(self):
        if self.stake > 1:
            return self.any_of([self.blast(), self.blast(), self.douse(), self.plain()])
        if not self.own or self.own[-1] in (DYNAMITE, WATERBOMB):
            return self.plain()
        return self.own[-1] if PAYOFF[self.own[-1], self.theirs[-1]] > 0 else ANSWER[self.own[-1]]


class Pollster(Entrant):
    """Beats the commonest of the opponent's last twenty moves, with dynamite after two draws."""

    name = "pollster"

    def choose(self):
        if self.stake > 2 or not self.theirs:
            return self.blast()
        return ANSWER[Counter(self.theirs[-20:]).most_common(1)[0][0]]


BOTS = (Carousel, Songbook, Mirror, Avenger, Lopsided, Restless, Loyalist, Pollster)
