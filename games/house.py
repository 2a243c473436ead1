"""The bots that a game brings with it."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from random import Random
from typing import Any, ClassVar, NamedTuple

from games.rules import Message, Move


class Rung(NamedTuple):
    """A house bot on a game's ladder."""

    name: str
    hint: str
    """One sentence on how to beat it."""
    goal: float | None = None
    """In a game that is ranked by score: the mean score a round, against this bot, that counts as beating it."""


class HouseBot(ABC):
    """A strategy for one match. It sees what a remote bot sees, and takes all its luck from `dice`.

    The first line of its docstring describes it on the site.
    """

    name: ClassVar[str]

    def __init__(self, briefing: Message, dice: Random) -> None:
        self.briefing = briefing
        self.dice = dice

    @classmethod
    def about(cls) -> str:
        return (cls.__doc__ or "").partition("\n")[0]

    @abstractmethod
    def move(self, question: Any) -> Move: ...

    def observe(self, report: Any) -> None:  # noqa: B027
        """Hears the report of a round."""

    def recall(self, rounds: Sequence[tuple[Move, Any]]) -> None:  # noqa: B027
        """Before it plays: its own move and the report for each round of the pair's earlier meetings."""
