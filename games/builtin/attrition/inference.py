"""Works out what the others wagered. A bot is never told, but the armies before and after give it away.

A loser sent what it lost, and a fallen army all it had. The winner's wager follows from what it claimed,
unless it claimed every soldier sent against it: then it sent at least twice the second largest wager.
"""

from abc import abstractmethod
from collections.abc import Iterator, Sequence
from itertools import combinations, islice
from typing import NamedTuple

from games.contract import HouseBot, Message

EFFORT = 1600
"""Guesses times armies. In a large war with many fallen, a battle may stay unexplained."""

Guess = tuple[list[int], list[int], int | None]
"""Who is left, what each army lost, and who won."""


class Battle(NamedTuple):
    """A past battle. The lists hold the bot's own army first, then the others in seat order."""

    armies: list[int]
    least: list[int]
    most: list[int]
    """Each army sent from `least` to `most`. They differ only for a winner that claimed everything."""
    standing: list[int]
    """The places in these lists of the armies that are left."""


class Commander(HouseBot):
    """Follows a war from its questions alone.

    The protocol does not say when a war begins, and a served bot may be asked about several in turn. So a
    question that no battle could have led to is taken for a new war.
    """

    def set_up(self) -> None:
        self._armies: list[int] = []
        self._wager = 0

    @abstractmethod
    def wager(self, soldiers: int, rivals: list[int], last: Battle | None) -> int:
        """`rivals` is never empty. `last` is the battle before this one, or `None` in a new war."""

    def move(self, question: Message) -> int:
        soldiers = max(1, question["soldiers"])
        rivals = [army for army in question["armies"] if army > 0]
        if not rivals:
            return 1
        armies = [soldiers, *rivals]
        last = infer_battle(self._armies, self._wager, armies)
        self._armies, self._wager = armies, max(1, min(self.wager(soldiers, rivals, last), soldiers))
        return self._wager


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


def _guesses(before: list[int], wager: int, after: list[int]) -> Iterator[Guess]:
    """The question leaves out the fallen without saying who they were. Small armies are the likeliest."""
    smallest_first = sorted(range(1, len(before)), key=before.__getitem__)
    for fallen in combinations(smallest_first, len(before) - len(after)):
        standing, losses = sorted(set(range(len(before))).difference(fallen)), list(before)
        for place, army in zip(standing, after, strict=True):
            losses[place] -= army
        for winner in _who_may_have_won(losses, wager, standing):
            yield standing, losses, winner


def _who_may_have_won(losses: Sequence[int], wager: int, standing: Sequence[int]) -> Sequence[int | None]:
    if losses[0] != wager:
        return [0]
    # Only a winner can end a battle with no loss.
    return [place for place in standing if losses[place] <= 0] or [None, *standing[1:]]


def _wagers(before: list[int], losses: list[int], winner: int | None) -> tuple[list[int], list[int]] | None:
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
