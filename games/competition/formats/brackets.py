"""The shapes of knockouts: where each tie's two sides come from. No result is known here."""

from functools import lru_cache
from typing import Literal, NamedTuple

Section = Literal["winners", "losers", "third", "final"]


class Source(NamedTuple):
    """The winner or the loser of an earlier tie."""

    tie: str
    won: bool = True


class Slot(NamedTuple):
    """A place for a tie. A number as a source is a seed."""

    key: str
    section: Section
    round: int
    """Within its section."""
    sources: tuple[int | Source, int | Source]
    is_rematch: bool = False
    """It is played only if the second side won the tie before it."""


@lru_cache(maxsize=32)
def single_bracket(entrants: int, third_place: bool = False) -> tuple[Slot, ...]:
    rounds = _winners_rounds(entrants)
    if third_place:
        rounds.insert(-1, _round("third", 1, [Source(slot.key, won=False) for slot in rounds[-2]]))
    return tuple(slot for slots in rounds for slot in slots)


@lru_cache(maxsize=32)
def double_bracket(entrants: int) -> tuple[Slot, ...]:
    """Each slot comes after its sources."""
    winners = _winners_rounds(entrants)
    losers: list[list[Slot]] = []
    survivors: list[int | Source] = [Source(slot.key, won=False) for slot in winners[0]]
    for number, slots in enumerate(winners[1:]):
        losers.append(_round("losers", len(losers) + 1, survivors))
        # Those who drop come in from the far end every other time, which puts off rematches.
        dropping = slots if number % 2 else slots[::-1]
        sides: list[int | Source] = []
        for dropped, survived in zip(dropping, losers[-1], strict=True):
            sides += Source(dropped.key, won=False), Source(survived.key)
        losers.append(_round("losers", len(losers) + 1, sides))
        survivors = [Source(slot.key) for slot in losers[-1]]
    final = Slot("F1", "final", 1, (Source(winners[-1][0].key), survivors[0]))
    rematch = Slot("F2", "final", 2, (Source("F1", won=False), Source("F1")), is_rematch=True)
    return (*(slot for slots in winners + losers for slot in slots), final, rematch)


def _winners_rounds(entrants: int) -> list[list[Slot]]:
    # Each seed faces its mirror, so the best meet last and the byes go to the best.
    seeds = [1, 2]
    while len(seeds) < entrants:
        seeds = [side for seed in seeds for side in (seed, 2 * len(seeds) + 1 - seed)]
    rounds = [_round("winners", 1, list(seeds))]
    while len(rounds[-1]) > 1:
        rounds.append(_round("winners", len(rounds) + 1, [Source(slot.key) for slot in rounds[-1]]))
    return rounds


def _round(section: Section, number: int, sides: list[int | Source]) -> list[Slot]:
    return [
        Slot(f"{section[0].upper()}{number}.{position}", section, number, sources)
        for position, sources in enumerate(zip(sides[::2], sides[1::2], strict=True), 1)
    ]
