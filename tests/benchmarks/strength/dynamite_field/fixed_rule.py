"""Bots that throw rock, paper and scissors at random, and dynamite by a rule that ignores the opponent."""

from tests.benchmarks.strength.dynamite_field.base import Entrant


class Sprinkler(Entrant):
    """Dynamite in one round of fifteen, at random."""

    name = "sprinkler"

    def choose(self):
        return self.blast() if self.chance(1 / 15) else self.plain()


class Impatient(Entrant):
    """Dynamite after any draw."""

    name = "impatient"

    def choose(self):
        return self.blast() if self.stake > 1 else self.plain()


class Patient(Entrant):
    """Dynamite after two draws, and whatever is left at the end."""

    name = "patient"

    def choose(self):
        return self.blast() if self.stake > 2 or self.rounds_left() < 2 * self.sticks else self.plain()


class Ramp(Entrant):
    """Each draw makes dynamite likelier."""

    name = "ramp"

    def choose(self):
        return self.blast() if self.chance(0.01 + 0.18 * (self.stake - 1)) else self.plain()


class Staircase(Entrant):
    """Sometimes dynamite after one draw, always after two, and a waterbomb after more."""

    name = "staircase"

    def choose(self):
        if self.stake > 3:
            return self.douse()
        return self.blast() if self.stake == 3 or (self.stake == 2 and self.chance(0.1)) else self.plain()


class Juggler(Entrant):
    """After two draws: dynamite half the time, a waterbomb a fifth of the time."""

    name = "juggler"

    def choose(self):
        if self.stake < 3:
            return self.plain()
        return self.dice.choices((self.blast, self.douse, self.plain), (5, 2, 3))[0]()


class Actuary(Entrant):
    """Prices its dynamite against the rounds left, and throws it whenever the stake is worth that."""

    name = "actuary"

    def choose(self):
        return self.blast() if self.chance(self.stake + 1 - self.price()) else self.plain()


class PokerFace(Entrant):
    """Prices its dynamite, but throws it only half the time, so that waterbombs do not pay."""

    name = "poker-face"

    def choose(self):
        worth_it = self.chance(self.stake + 1 - self.price(0.5))
        return self.blast() if worth_it and self.chance(0.5) else self.plain()


BOTS = (Sprinkler, Impatient, Patient, Ramp, Staircase, Juggler, Actuary, PokerFace)
