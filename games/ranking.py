"""Turns merits into ranks."""

from collections.abc import Sequence
from typing import Any


def shared_ranks(merits: Sequence[Any]) -> list[int]:
    """The rank of each merit, the greatest first. Equals share a rank and the next is skipped: 1, 1, 3."""
    first_place: dict[Any, int] = {}
    for place, merit in enumerate(sorted(merits, reverse=True), 1):
        first_place.setdefault(merit, place)
    return [first_place[merit] for merit in merits]
