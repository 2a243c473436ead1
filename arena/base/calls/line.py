"""How a match reaches a player that is not a house bot."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Any, Literal

from games.contract import Message, Move
from games.faults import Failure, FaultKind, Phase

CallKind = Phase | Literal["end"]

OnAnswer = Callable[[CallKind, float, Move, Failure | None], None]
"""Takes the kind of call, the seconds to charge, the move if one was asked for and given, and any failure."""

GAME_FAILURE = Failure(FaultKind.NO_MOVE, "The game's own code failed while it read the move.")

LONGEST_ROUND_TRIP = 0.3
"""The most of a round trip that is put down to the network."""


class Line(ABC):
    """One seat's conversation. Its calls reach the player one at a time, in order, and never twice.

    `start`, `ask`, `tell` and `finish` return at once and say whether an answer will follow. If so, the line's
    `OnAnswer` is called exactly once for it, on a later turn of the loop.
    """

    round_trip = 0.0
    """The seconds that the network is thought to add to each of this player's answers."""
    allowance = 0.0
    """The seconds of each call that are not charged. The runner sets the same for all seats."""
    lost_in_outage = False
    """Its last failure was a call that an outage destroyed, so the bot's state is unknown."""
    is_blocked = False
    """Its question waits for the bot to be free of another match."""
    fresh_connections = False
    """The bot has shown that it needs a connection for each call."""

    @abstractmethod
    def start(self, briefing: Message) -> bool: ...

    @abstractmethod
    def ask(self, question: Message | None) -> bool: ...

    @abstractmethod
    def tell(self, report: Any) -> bool:
        """Follows each round that the seat was asked in or has a report of. `report` is `None` if there is none."""

    def finish(self, farewell: Message) -> bool:
        """The game's last word, in a match that is over."""
        return False

    def flush(self) -> None:  # noqa: B027  (most lines hold nothing back)
        """Sends a report that was waiting to go with the next question."""

    def cancel(self) -> int:
        """Drops the calls that need not be waited for, and returns their number. No answer follows for them."""
        return 0

    @abstractmethod
    def close(self) -> None:
        """Drops whatever is under way and leaves no connection open. No answer follows."""
