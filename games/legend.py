"""What the marks in a game's grid mean, so that the plain board can draw it as a map."""

from collections.abc import Sequence
from typing import Literal, NamedTuple


class Mark(NamedTuple):
    """`Mark("#", "wall")` belongs to nobody. In `Mark("AB", "piece")`, A is seat 0's and B is seat 1's."""

    marks: Sequence[str]
    shape: Literal["wall", "area", "piece"]
    """A wall is a solid block, an area colours its cell, and a piece stands on it."""
    name: str = ""
    """For the key below the map."""
    symbol: str = ""
    """A character or an emoji to draw on it."""

    def for_board(self) -> dict[str, object]:
        return self._asdict() | {"marks": [str(mark) for mark in self.marks]}
