"""The bots that a game brings with it."""

import copyreg
import re
from abc import ABC, ABCMeta, abstractmethod
from collections.abc import Sequence
from random import Random
from typing import Any, ClassVar, NamedTuple, TypeVar, cast

from games.rules import Message, Move


class Rung(NamedTuple):
    """A house bot on a game's ladder."""

    name: str
    hint: str
    """One sentence on how to beat it."""
    goal: float | None = None
    """In a game that is ranked by score: the mean score a round, against this bot, that counts as beating it."""


class _ClassName:
    def __get__(self, bot: object, strategy: type) -> str:
        return re.sub(r"\B(?=[A-Z])", "-", strategy.__name__).lower()


class HouseBot(ABC):
    """A strategy for one match. It sees what a remote bot sees, and takes all its luck from `dice`.

    The first line of its docstring describes it on the site.
    """

    name: ClassVar[str] = cast(str, _ClassName())
    """Unless it is given, it follows the class: `TitForTat` is `tit-for-tat`."""

    def __init__(self, briefing: Message, dice: Random) -> None:
        self.briefing = briefing
        self.dice = dice
        self.set_up()

    def set_up(self) -> None:  # noqa: B027
        """Makes what it remembers during the match."""

    @classmethod
    def about(cls) -> str:
        return (cls.__doc__ or "").partition("\n")[0]

    @abstractmethod
    def move(self, question: Any) -> Move: ...

    def observe(self, report: Any) -> None:  # noqa: B027
        """Hears the report of a round."""

    def recall(self, rounds: Sequence[tuple[Move, Any]]) -> None:  # noqa: B027
        """Before it plays: its own move and the report for each round of the pair's earlier meetings."""


B = TypeVar("B", bound=HouseBot)


class _Variant(ABCMeta):
    """Marks a class that `variant` made. It has no name to be imported by, so it is pickled as how to make it."""

    recipe: tuple[type[HouseBot], dict[str, Any]]


def variant(strategy: type[B], attributes: dict[str, Any]) -> type[B]:
    """A subclass with these class attributes, described like the strategy unless they include `__doc__`."""
    namespace = {"__doc__": strategy.__doc__, **attributes, "recipe": (strategy, attributes)}
    return cast(type[B], _Variant(strategy.__name__, (strategy,), namespace))


copyreg.pickle(_Variant, lambda made: (variant, made.recipe))  # type: ignore[arg-type, return-value]
