"""RSPLS's house bots."""

from games.builtin.rpsls.rules import BEATS, SPOCK
from games.throwing.bots import CLASSICS, Thrower, adopt
from games.throwing.champion import Champion


class Trekkie(Thrower):
    """Picks Spock more often than not."""

    def move(self, question: None) -> str:
        return SPOCK if self.dice.random() < 0.5 else self.any_of(self.hand)


BOTS = adopt(*CLASSICS, Trekkie, Champion, beats=BEATS)
