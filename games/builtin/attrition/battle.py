"""The arithmetic of one battle, shared by the rules and by the bots that think ahead."""

from collections.abc import Sequence


def fight(armies: Sequence[int], wagers: Sequence[int]) -> tuple[list[int], int | None, int, int]:
    """The armies afterwards, the winning seat, its survivors and the soldiers that it claimed."""
    left = [army - wager for army, wager in zip(armies, wagers, strict=True)]
    *losing, largest = sorted(wagers)
    survivors = largest - losing[-1]
    if not survivors:
        return left, None, 0, 0
    winner = wagers.index(largest)
    claimed = sum([wager if wager < survivors else survivors for wager in losing])
    left[winner] += survivors + claimed
    return left, winner, survivors, claimed
