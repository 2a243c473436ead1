"""Attrition's house bots."""

from games.contract import HouseBot, Message


class AllIn(HouseBot):
    """Sends everything, every time."""

    name = "all-in"

    def move(self, question: Message) -> int:
        return int(question["soldiers"])


class OneSoldier(HouseBot):
    """Sends one soldier, every time."""

    name = "one-soldier"

    def move(self, question: Message) -> int:
        return 1


class Dice(HouseBot):
    """Sends any number of soldiers, at random."""

    name = "random"

    def move(self, question: Message) -> int:
        return self.dice.randint(1, question["soldiers"])


BOTS = (AllIn, OneSoldier, Dice)
