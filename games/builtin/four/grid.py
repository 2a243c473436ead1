"""The grid as bits, shared by the rules and by the bots that think ahead.

One number holds one player's discs. A column takes seven bits from the bottom up; the seventh stays empty, so that
no line runs from one column into the next.
"""

COLUMNS, ROWS = 7, 6
HEIGHT = ROWS + 1
STEPS = (1, HEIGHT, HEIGHT - 1, HEIGHT + 1)
"""From a cell to the next one up, across, and along each diagonal."""

BOTTOM = sum(1 << column * HEIGHT for column in range(COLUMNS))
EVERY_CELL = BOTTOM * ((1 << ROWS) - 1)
IN_COLUMN = tuple((1 << ROWS) - 1 << column * HEIGHT for column in range(COLUMNS))


def cell(column: int, row: int) -> int:
    """Row 0 is the bottom."""
    return 1 << column * HEIGHT + row


def column_of(one_cell: int) -> int:
    return (one_cell.bit_length() - 1) // HEIGHT


def playable(taken: int) -> int:
    """The lowest free cell of each column."""
    return (taken + BOTTOM) & EVERY_CELL


def fours(discs: int) -> int:
    """The cells that are part of a line of four."""
    found = 0
    for step in STEPS:
        pairs = discs & discs >> step
        firsts = pairs & pairs >> 2 * step
        found |= firsts | firsts << step | firsts << 2 * step | firsts << 3 * step
    return found


def threats(discs: int, taken: int) -> int:
    """The free cells, playable or not, that would complete a line of four."""
    found = discs << 1 & discs << 2 & discs << 3
    # Written out for each step, since the search spends most of its time here.
    before, after = discs << 7, discs >> 7
    found |= before & discs << 14 & (discs << 21 | after) | after & discs >> 14 & (discs >> 21 | before)
    before, after = discs << 6, discs >> 6
    found |= before & discs << 12 & (discs << 18 | after) | after & discs >> 12 & (discs >> 18 | before)
    before, after = discs << 8, discs >> 8
    found |= before & discs << 16 & (discs << 24 | after) | after & discs >> 16 & (discs >> 24 | before)
    return found & (EVERY_CELL ^ taken)
