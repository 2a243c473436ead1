"""All that happened in a match, which with its settings is enough to rebuild every round."""

from dataclasses import dataclass, field
from typing import Self

from games.contract import Move
from games.faults import Fault, Forfeit


@dataclass
class Transcript:
    moves: list[tuple[Move, ...]] = field(default_factory=list)
    """By round and seat, as submitted."""
    milliseconds: list[tuple[int, ...]] = field(default_factory=list)
    """By round and seat, the time taken to move. Empty when only house bots play."""
    faults: list[Fault] = field(default_factory=list)
    forfeits: list[Forfeit] = field(default_factory=list)

    def lengths(self) -> tuple[int, ...]:
        return len(self.moves), len(self.milliseconds), len(self.faults), len(self.forfeits)

    def since(self, lengths: tuple[int, ...]) -> Self:
        """What was added after `lengths()` gave these."""
        moves, milliseconds, faults, forfeits = lengths
        return type(self)(
            self.moves[moves:],
            self.milliseconds[milliseconds:],
            self.faults[faults:],
            self.forfeits[forfeits:],
        )

    def extend(self, later: Self) -> None:
        self.moves += later.moves
        self.milliseconds += later.milliseconds
        self.faults += later.faults
        self.forfeits += later.forfeits
