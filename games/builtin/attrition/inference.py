"""Works out what the others wagered. A bot is never told, but the armies before and after give it away.

A loser sent what it lost, and a fallen army all it had. The winner's wager follows from what it claimed,
unless it claimed every soldier sent against it: then it sent at least twice the second largest wager.
"""

from collections.abc import Iterator, Sequence
from itertools import combinations, islice
from typing import NamedTuple

EFFORT = 1600
"""Guesses times armies. In a large war with many fallen, a battle may stay unexplained."""


class Battle(NamedTuple):
    """A past battle. The lists hold the bot's own army first, then the others in seat order."""

    armies: list[int]
    least: list[int]
    most: list[int]
    """Each army sent from `least` to `most`. They differ only for a winner that claimed everything."""
    standing: list[int]
    """The places in these lists of the armies that are left."""


def infer_battle(before: list[int], wager: int, after: list[int]) -> Battle | None:
    """The battle in which the first army sent `wager`, or `None` if none leads from `before` to `after`."""
    if len(after) > len(before) or len(after) < 2 or sum(after) >= sum(before):
        return None
    for standing, losses, winner in islice(_guesses(before, wager, after), 1 + EFFORT // len(before)):
        sent = _wagers(before, losses, winner)
        if sent and sent[0][0] <= wager <= sent[1][0]:
            sent[0][0] = sent[1][0] = wager
            return Battle(before, *sent, standing)
    return None


def _guesses(
    before: list[int], wager: int, after: list[int]
) -> Iterator[tuple[list[int], list[int], int | None]]:
    """Who is left, what each army lost, and who won."""
    for standing in _who_may_be_standing(before, after):
        losses = list(before)
        for place, army in zip(standing, after, strict=True):
            losses[place] -= army
        for winner in _who_may_have_won(losses, wager, standing):
            yield standing, losses, winner


def _who_may_be_standing(before: Sequence[int], after: Sequence[int]) -> Iterator[list[int]]:
    """The question leaves out the fallen without saying who they were. Small armies are the likeliest."""
    smallest_first = sorted(range(1, len(before)), key=before.__getitem__)
    for fallen in combinations(smallest_first, len(before) - len(after)):
        yield sorted(set(range(len(before))).difference(fallen))


def _who_may_have_won(losses: Sequence[int], wager: int, standing: Sequence[int]) -> Sequence[int | None]:
    if losses[0] != wager:
        return [0]
    # Only a winner can end a battle with no loss.
    return [place for place in standing if losses[place] <= 0] or [None, *standing[1:]]


def _wagers(
    before: Sequence[int], losses: list[int], winner: int | None
) -> tuple[list[int], list[int]] | None:
    """The least and the most that each army sent, if this winner can explain the losses."""
    least, most = list(losses), list(losses)
    if winner is None:
        return (least, most) if losses.count(max(losses)) > 1 else None
    losing = sorted(losses[:winner] + losses[winner + 1 :])
    second, claimed = losing[-1], losing[-1] - losses[winner]
    survivors = _survivors(losing, claimed)
    if losing[0] < 1 or survivors is None or second + survivors > before[winner]:
        return None
    least[winner] = second + survivors
    most[winner] = before[winner] if survivors == second else second + survivors
    return least, most


def _survivors(losing: Sequence[int], claimed: int) -> int | None:
    """The fewest survivors that claim exactly so many from these wagers, which are in rising order."""
    for claimed_whole, wager in enumerate(losing):
        others = len(losing) - claimed_whole
        if claimed <= wager * others:
            return claimed // others if claimed > 0 and not claimed % others else None
        claimed -= wager
    return None
