"""RSPLS's house bots."""

from games.contract import HouseBot
from games.rpsls.rules import MOVES


class Dice(HouseBot):
    """Picks at random."""

    name = "random"

    def move(self, question: None) -> str:
        return self.dice.choice(MOVES)


BOTS = (Dice,)
