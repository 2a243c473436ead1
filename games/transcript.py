"""All that happened in a match, which with its settings is enough to rebuild every round."""

from dataclasses import dataclass, field
from typing import NamedTuple, Self

from games.contract import Move
from games.faults import Fault, Forfeit

PRINTED_A_ROUND = 2_000
PRINTED_A_MATCH = 100_000
"""Characters, for each seat."""


class Printed(NamedTuple):
    """What a bot printed or raised while it worked on a round, for its owner alone. The start is round 0."""

    round: int
    seat: int
    text: str


@dataclass
class Transcript:
    moves: list[tuple[Move, ...]] = field(default_factory=list)
    """By round and seat, as submitted."""
    milliseconds: list[tuple[int, ...]] = field(default_factory=list)
    """By round and seat, the time taken to move. Empty when only house bots play."""
    faults: list[Fault] = field(default_factory=list)
    forfeits: list[Forfeit] = field(default_factory=list)
    printed: list[Printed] = field(default_factory=list)

    def parts(self) -> tuple[list[Move], ...]:
        return self.moves, self.milliseconds, self.faults, self.forfeits, self.printed

    def lengths(self) -> tuple[int, ...]:
        return tuple(map(len, self.parts()))

    def since(self, lengths: tuple[int, ...]) -> Self:
        """What was added after `lengths()` gave these."""
        return type(self)(*(part[length:] for part, length in zip(self.parts(), lengths, strict=True)))

    def extend(self, later: Self) -> None:
        for part, more in zip(self.parts(), later.parts(), strict=True):
            part += more
