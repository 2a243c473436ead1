"""A Dynamite player that follows the match from the reports alone, as a remote bot must."""

from abc import abstractmethod

from games.builtin.dynamite.rules import ROCK, Dynamite
from games.throwing.bots import Thrower

OWN, THEIRS = 0, 1

TOP_STAKE = 6
"""Higher stakes are too rare to learn about one by one."""


class Scorekeeper(Thrower):
    """Knows the score, the stake and the dynamite left. In `position` it sits in seat `OWN`."""

    def set_up(self) -> None:
        self.rules, _ = Dynamite.from_briefing(self.briefing)
        self.position = self.rules.opening()
        self.thrown = ROCK

    @abstractmethod
    def choose(self) -> str: ...

    def move(self, question: None) -> str:
        self.thrown = self.choose()
        return self.thrown

    def observe(self, report: str) -> None:
        self.position = self.rules.play(self.position, (self.thrown, report))

    def rounds_left(self) -> int:
        """An estimate: every round adds a point to the scores, and each side takes about half."""
        position = self.position
        return min(2 * (self.rules.target - max(position.scores)), self.rules.max_rounds - position.rounds)
