"""The values that formats take and give."""

from collections.abc import Sequence
from typing import NamedTuple


class Entrant(NamedTuple):
    number: int
    """Its seed, from 1. Late entrants get the next numbers."""
    withdrawal: int = 0
    """1 for the first to withdraw, 2 for the second... and 0 while it takes part."""
    available: bool = True
    """It could play right now. Only a ladder asks: the other formats wait."""
    retired: bool = False
    """Its own owner withdrew it, which must not take a result away from any opponent."""


class Placing(NamedTuple):
    """How one seat did in a match."""

    rank: int
    score: int
    forfeited: bool = False


class Fixture(NamedTuple):
    """A match that a format asks for. With one entrant it is a bye, which needs no result."""

    key: str
    """The same whenever the tournament reaches this point, so asking twice schedules nothing twice."""
    round: int
    entrants: tuple[int, ...]
    """Their numbers, in seat order."""
    result: tuple[Placing, ...] | None = None

    @property
    def is_bye(self) -> bool:
        return len(self.entrants) == 1

    @property
    def is_open(self) -> bool:
        return self.result is None and not self.is_bye


History = Sequence[Fixture]
"""The fixtures made so far, oldest first."""


class Size(NamedTuple):
    """How much play a tournament is expected to take."""

    matches: int
    waves: int
    """How many of them must be played one after another."""
    seats: int = 2
