"""Dynamite's house bots."""

from games.contract import HouseBot
from games.dynamite.rules import PAPER, ROCK, SCISSORS


class Rock(HouseBot):
    """Always throws rock."""

    name = "rock"

    def move(self, question: None) -> str:
        return ROCK


class Dice(HouseBot):
    """Throws rock, paper or scissors at random."""

    name = "random"

    def move(self, question: None) -> str:
        return self.dice.choice((ROCK, PAPER, SCISSORS))


BOTS = (Rock, Dice)
