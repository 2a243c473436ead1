"""Attrition's house bots."""

from collections import deque

from games.builtin.attrition.champion import Champion
from games.builtin.attrition.inference import Battle, Commander
from games.contract import HouseBot, Message


class AllIn(HouseBot):
    """Sends everything, every time."""

    def move(self, question: Message) -> int:
        return int(question["soldiers"])


class OneSoldier(HouseBot):
    """Sends one soldier, every time."""

    def move(self, question: Message) -> int:
        return 1


class AtRandom(HouseBot):
    """Sends any number of soldiers, at random."""

    name = "random"

    def move(self, question: Message) -> int:
        return self.dice.randint(1, max(1, question["soldiers"]))


class Skirmisher(HouseBot):
    """Sends between a tenth and a third of its army, and keeps the rest at home."""

    def move(self, question: Message) -> int:
        return max(1, round(question["soldiers"] * self.dice.uniform(1 / 10, 1 / 3)))


class Bully(HouseBot):
    """Sends everything while its army is the largest, and hides behind one soldier otherwise."""

    def move(self, question: Message) -> int:
        soldiers: int = question["soldiers"]
        return soldiers if soldiers > max(question["armies"], default=0) else 1


class Gambler(Commander):
    """Starts with a twentieth of its army, doubles after each defeat, and starts over after a win."""

    def wager(self, soldiers: int, rivals: list[int], last: Battle | None) -> int:
        if last and last.least[0] <= max(last.least[1:]):
            return 2 * last.least[0]
        return soldiers // 20


class OneUp(Commander):
    """Outbids the others' largest wager of the last battle by one, and sits out when it cannot."""

    def wager(self, soldiers: int, rivals: list[int], last: Battle | None) -> int:
        if last is None:
            return soldiers // 10
        bid = max(last.least[place] for place in last.standing[1:]) + 1
        return bid if bid <= soldiers else 1


class Sniper(Commander):
    """Lies low and watches, then strikes when it can send twice the largest of the recent wagers."""

    def set_up(self) -> None:
        super().set_up()
        self._largest: deque[int] = deque(maxlen=3)

    def wager(self, soldiers: int, rivals: list[int], last: Battle | None) -> int:
        if last is None:
            self._largest.clear()
            return 1
        self._largest.append(max(last.least[1:]))
        strike = 2 * min(max(self._largest), max(rivals))
        return strike if strike <= soldiers else 1


BOTS = (AllIn, OneSoldier, AtRandom, Skirmisher, Bully, Gambler, OneUp, Sniper, Champion)
