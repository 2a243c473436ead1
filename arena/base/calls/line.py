"""How a match reaches a player that is not a house bot."""

from collections.abc import Callable
from typing import Any, Protocol

from games.contract import Message, Move
from games.faults import Failure, FaultKind, Phase

OnAnswer = Callable[[Phase, float, Move, Failure | None], None]
"""Takes the phase, the seconds to charge, the move if one was asked for and given, and any failure."""

GAME_FAILURE = Failure(FaultKind.NO_MOVE, "The game's own code failed while it read the move.")

LONGEST_ROUND_TRIP = 0.3
"""The most of a round trip that is put down to the network, and not charged to the bot's clock."""


class Line(Protocol):
    """One seat's conversation. Its calls reach the player one at a time, in order, and never twice.

    `start`, `ask` and `tell` return at once and say whether an answer will follow. If so, the line's
    `OnAnswer` is called exactly once for it, on a later turn of the loop, within the deadline.
    """

    def start(self, briefing: Message) -> bool: ...

    def ask(self, question: Message | None) -> bool: ...

    def tell(self, report: Any) -> bool:
        """Follows each round that the seat was asked in or has a report of. `report` is `None` if there is none."""

    def close(self) -> None:
        """Drops whatever is under way and leaves no connection open. No answer follows."""
