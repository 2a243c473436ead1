"""How good a position looks when the search can go no deeper.

The weights come from a logistic regression on the results of the search's games against itself, but for the centre's,
which was raised by trial.
"""

from functools import lru_cache
from itertools import product

from games.builtin.four.grid import BOTTOM, COLUMNS, EVERY_CELL, IN_COLUMN, ROWS, cell, threats

Side = tuple[int, int, int, int]
"""A player's discs, their threats, and the lines in which they have at least one disc and at least two."""

# When the grid fills up, the first player gets the first, third and fifth rows, and the second player the others.
ODD_ROWS, EVEN_ROWS = BOTTOM * 0b010101, BOTTOM * 0b101010
CENTRE = IN_COLUMN[3]

# Each place for four across or diagonally, as its first cell and its slope. One bit stands for each.
LINES = [
    (column, row, slope)
    for column, row, slope in product(range(COLUMNS - 3), range(ROWS), (-1, 0, 1))
    if 0 <= row + 3 * slope < ROWS
]
LINES_THROUGH = {
    cell(column, row): sum(
        1 << bit
        for bit, (left, low, slope) in enumerate(LINES)
        if 0 <= column - left < 4 and row == low + slope * (column - left)
    )
    for column, row in product(range(COLUMNS), range(ROWS))
}
DIAGONAL = sum(1 << bit for bit, (_, _, slope) in enumerate(LINES) if slope)
ON_BOTTOM, ON_ODD, ON_EVEN = (
    sum(1 << bit for bit, (_, row, slope) in enumerate(LINES) if not slope and row in rows)
    for rows in ((0,), (2, 4), (1, 3, 5))
)


def with_disc(side: Side, one_cell: int) -> Side:
    discs, _, touched, paired = side
    discs, lines = discs | one_cell, LINES_THROUGH[one_cell]
    return discs, threats(discs, discs), touched | lines, paired | touched & lines


def side_of(discs: int) -> Side:
    side = 0, 0, 0, 0
    for one_cell in LINES_THROUGH:
        if discs & one_cell:
            side = with_disc(side, one_cell)
    return side


def estimate(first: Side, second: Side, later: int) -> int:
    """For the first player. `later` is the free cells that cannot be played yet."""
    first_discs, first_threats, first_touched, first_paired = first
    second_discs, second_threats, second_touched, second_paired = second
    first_pairs, second_pairs = first_paired & ~second_touched, second_paired & ~first_touched
    return (
        _threats_worth(first_threats & later, second_threats & later)
        + 28 * ((first_discs & CENTRE).bit_count() - (second_discs & CENTRE).bit_count())
        # Lines that are half made.
        + 12 * (first_pairs & (DIAGONAL | ON_ODD)).bit_count()
        + 20 * (first_pairs & ON_BOTTOM).bit_count()
        - 4 * (second_pairs & DIAGONAL).bit_count()
        - 18 * (second_pairs & ~DIAGONAL).bit_count()
        # Lines that the other player can no longer make.
        + 14 * (first_touched & DIAGONAL).bit_count()
        - 5 * (first_touched & ON_ODD).bit_count()
        - 7 * (second_touched & DIAGONAL).bit_count()
        - 13 * (second_touched & ON_ODD).bit_count()
        - 3 * (second_touched & ON_EVEN).bit_count()
    )


@lru_cache(maxsize=1 << 14)
def _threats_worth(first: int, second: int) -> int:
    """Who would be forced to play under the other's threat if the grid were simply filled up."""
    # A threat counts for nothing above one of the opponent's that will come into play first.
    first_live = first & ~_above(second & EVEN_ROWS & ~first) & ~(second << 1)
    second_live = second & ~_above(first & ODD_ROWS & ~second) & ~(first << 1)
    first_odd, second_odd = first_live & ODD_ROWS, second_live & ODD_ROWS
    own, shared = _columns(first_odd & ~second_odd), _columns(first_odd & second_odd)
    theirs = _columns(second_odd & ~first_odd)
    their_even = _columns(second & EVEN_ROWS & ~_above(first & ODD_ROWS))
    worth = 48 * own + 8 * (first_live & EVEN_ROWS).bit_count() - 29 * theirs - 57 * their_even
    if own > theirs or (own == theirs and shared % 2):
        return worth + 77
    return worth - 32 if their_even or theirs - own + shared >= 2 else worth


def _above(cells: int) -> int:
    found = 0
    while cells := cells << 1 & EVERY_CELL:
        found |= cells
    return found


def _columns(cells: int) -> int:
    return (cells & ~_above(cells)).bit_count()
