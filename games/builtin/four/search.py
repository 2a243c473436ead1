"""The champion's search: alpha-beta, one level deeper each time, until it has seen as many positions as it may.

The limit is a count and not a time, so the same position gives the same move on any machine.
"""

from collections.abc import Sequence

from games.builtin.four.grid import BOTTOM, COLUMNS, EVERY_CELL, IN_COLUMN, ROWS, playable, threats
from games.builtin.four.judging import Side, estimate, side_of, with_disc

WIN = 10_000
HAVING_THE_MOVE = 22
CELLS = COLUMNS * ROWS
CENTRE_FIRST = tuple(IN_COLUMN[column] for column in (3, 2, 4, 1, 5, 0, 6))


class OutOfPositions(Exception):
    pass


class Search:
    def __init__(self, positions: int) -> None:
        self.positions_left = positions
        self.best_cells: dict[int, int] = {}
        """By position, the move that was best last time. Trying it first cuts off most of the others."""
        self.refutations = [0] * (CELLS + 1)
        """By number of discs, the last move that cut a search short. It often does so again next door."""

    def best(self, own_discs: int, their_discs: int, cells: Sequence[int]) -> int:
        """The best of these moves, none of which wins at once. Of equals, the earliest."""
        ranked, own, theirs = list(cells), side_of(own_discs), side_of(their_discs)
        try:
            for depth in range(CELLS - (own_discs | their_discs).bit_count()):
                alpha = -2 * WIN
                for each in ranked.copy():
                    value = -self._value(theirs, with_disc(own, each), depth, -2 * WIN, -alpha)
                    if value > alpha:
                        alpha = value
                        ranked.insert(0, ranked.pop(ranked.index(each)))
                if abs(alpha) >= WIN - CELLS:
                    break
        except OutOfPositions:
            pass
        return ranked[0]

    def _value(self, own: Side, theirs: Side, depth: int, alpha: int, beta: int) -> int:
        """What a position is worth to the player to move."""
        self.positions_left -= 1
        if self.positions_left < 0:
            raise OutOfPositions
        taken = own[0] | theirs[0]
        free = playable_now = (taken + BOTTOM) & EVERY_CELL
        if not free:
            return 0
        discs, danger = taken.bit_count(), theirs[1] & ~taken
        if free & own[1]:
            return WIN - discs
        if forced := free & danger:
            free = 0 if forced & forced - 1 else forced
        free &= ~(danger >> 1)
        if not free:
            return discs + 1 - WIN
        # A forced move costs no depth, so a run of threats is followed to its end.
        if free & free - 1:
            if depth <= 0:
                later = ~(taken | playable_now)
                lead = -estimate(theirs, own, later) if discs & 1 else estimate(own, theirs, later)
                return lead + HAVING_THE_MOVE
            depth -= 1
        key, best = taken + own[0], -2 * WIN
        for column in (self.best_cells.get(key, 0), self.refutations[discs], *CENTRE_FIRST):
            if each := free & column:
                free ^= each
                value = -self._value(theirs, with_disc(own, each), depth, -beta, -alpha)
                if value > best:
                    best, self.best_cells[key] = value, each
                    if value >= beta:
                        self.refutations[discs] = each
                        break
                    if value > alpha:
                        alpha = value
        return best


def safe_cells(own: int, theirs: int) -> int:
    """The moves after which the opponent cannot win at once."""
    taken = own | theirs
    free, danger = playable(taken), threats(theirs, taken)
    forced = free & danger
    return (forced or free) & ~(danger >> 1) if forced.bit_count() < 2 else 0
