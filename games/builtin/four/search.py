"""The champion's search: alpha-beta, one level deeper each time, until it has seen as many positions as it may.

The limit is a count and not a time, so the same position gives the same move on any machine.
"""

from collections.abc import Sequence

from games.builtin.four.grid import BOTTOM, COLUMNS, EVERY_CELL, IN_COLUMN, ROWS, playable, threats

WIN = 10_000
CELLS = COLUMNS * ROWS
CENTRE_FIRST = tuple(IN_COLUMN[column] for column in (3, 2, 4, 1, 5, 0, 6))
CENTRE, BESIDE_CENTRE = IN_COLUMN[3], IN_COLUMN[2] | IN_COLUMN[4]
MIDDLE_ROWS = BOTTOM * 0b001100 & ~(IN_COLUMN[0] | IN_COLUMN[6])
# When the grid fills up, the first player gets the first, third and fifth rows. So those are where its threats pay.
ODD_ROWS = BOTTOM * 0b010101
EVEN_ROWS = BOTTOM * 0b101010


class OutOfPositions(Exception):
    pass


class Search:
    def __init__(self, positions: int) -> None:
        self.positions_left = positions
        self.best_cells: dict[int, int] = {}
        """By position, the move that was best last time. Trying it first cuts off most of the others."""

    def best(self, own: int, theirs: int, cells: Sequence[int]) -> int:
        """The best of these moves, none of which wins at once. Of equals, the earliest."""
        ranked, taken = list(cells), own | theirs
        own_threats = {each: threats(own | each, taken | each) for each in cells}
        their_threats = threats(theirs, taken)
        try:
            for depth in range(CELLS - taken.bit_count()):
                alpha = -2 * WIN
                for each in ranked.copy():
                    value = -self._value(
                        theirs, own | each, their_threats & ~each, own_threats[each], depth, -2 * WIN, -alpha
                    )
                    if value > alpha:
                        alpha = value
                        ranked.insert(0, ranked.pop(ranked.index(each)))
                if abs(alpha) > WIN - CELLS:
                    break
        except OutOfPositions:
            pass
        return ranked[0]

    def _value(
        self, own: int, theirs: int, own_threats: int, their_threats: int, depth: int, alpha: int, beta: int
    ) -> int:
        """What a position is worth to the player to move, whose discs are `own`."""
        self.positions_left -= 1
        if self.positions_left < 0:
            raise OutOfPositions
        taken = own | theirs
        free, discs = (taken + BOTTOM) & EVERY_CELL, taken.bit_count()
        if not free:
            return 0
        if free & own_threats:
            return WIN - discs
        if forced := free & their_threats:
            free = 0 if forced & forced - 1 else forced
        free &= ~(their_threats >> 1)
        if not free:
            return discs + 1 - WIN
        # A forced move costs no depth, so a run of threats is followed to its end.
        if free & free - 1:
            if depth <= 0:
                return _estimate(own, theirs, own_threats, their_threats, first=not discs & 1)
            depth -= 1
        key = taken + own
        first = self.best_cells.get(key, 0)
        best = -2 * WIN
        for column in (first, *CENTRE_FIRST):
            if each := free & column:
                free ^= each
                after = own | each
                value = -self._value(
                    theirs, after, their_threats & ~each, threats(after, taken | each), depth, -beta, -alpha
                )
                if value > best:
                    best, self.best_cells[key] = value, each
                    if value >= beta:
                        break
                    alpha = max(alpha, value)
        return best


def safe_cells(own: int, theirs: int) -> int:
    """The moves after which the opponent cannot win at once."""
    taken = own | theirs
    free, danger = playable(taken), threats(theirs, taken)
    forced = free & danger
    return (forced or free) & ~(danger >> 1) if forced.bit_count() < 2 else 0


def _estimate(own: int, theirs: int, own_threats: int, their_threats: int, *, first: bool) -> int:
    own_rows, their_rows = (ODD_ROWS, EVEN_ROWS) if first else (EVEN_ROWS, ODD_ROWS)
    # A threat right above one of the opponent's never comes into play.
    own_threats, their_threats = own_threats & ~(their_threats << 1), their_threats & ~(own_threats << 1)
    return (
        24 * ((own_threats & own_rows).bit_count() - (their_threats & their_rows).bit_count())
        + 12 * (own_threats.bit_count() - their_threats.bit_count())
        + 7 * ((own & CENTRE).bit_count() - (theirs & CENTRE).bit_count())
        + 3 * ((own & BESIDE_CENTRE).bit_count() - (theirs & BESIDE_CENTRE).bit_count())
        + 3 * ((own & MIDDLE_ROWS).bit_count() - (theirs & MIDDLE_ROWS).bit_count())
    )
