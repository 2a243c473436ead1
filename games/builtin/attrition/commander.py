"""The base of the Attrition house bots that remember earlier battles."""

from abc import abstractmethod
from random import Random

from games.builtin.attrition.inference import Battle, infer_battle
from games.contract import HouseBot, Message


class Commander(HouseBot):
    """Follows a war from its questions alone.

    The protocol does not say when a war begins, and a served bot may be asked about several in turn. So a
    question that no battle could have led to is taken for a new war.
    """

    def __init__(self, briefing: Message, dice: Random) -> None:
        super().__init__(briefing, dice)
        self._armies: list[int] = []
        self._wager = 0

    @abstractmethod
    def wager(self, soldiers: int, rivals: list[int], last: Battle | None) -> int:
        """`rivals` is never empty. `last` is the battle before this one, or `None` in a new war."""

    def move(self, question: Message) -> int:
        soldiers = max(1, question["soldiers"])
        rivals = [army for army in question["armies"] if army > 0]
        if not rivals:
            return 1
        armies = [soldiers, *rivals]
        last = infer_battle(self._armies, self._wager, armies)
        self._armies, self._wager = armies, max(1, min(self.wager(soldiers, rivals, last), soldiers))
        return self._wager
