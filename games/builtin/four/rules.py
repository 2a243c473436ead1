"""The rules of four in a row."""

from collections.abc import Collection, Sequence
from functools import lru_cache
from typing import NamedTuple

from games.builtin.four.grid import BOTTOM, COLUMNS, IN_COLUMN, ROWS, cell, fours, playable, threats
from games.contract import Message, Rules

MARKS = "XO"
EMPTY = "."


class Position(NamedTuple):
    moves: tuple[int | None, ...]
    scores: tuple[int, ...]
    to_move: tuple[int, ...]
    discs: tuple[int, int]

    @property
    def taken(self) -> int:
        return self.discs[0] | self.discs[1]

    def wins_for(self, seat: int) -> int:
        """The cells in which a disc of this seat would win at once."""
        return threats(self.discs[seat], self.taken) & playable(self.taken)


class Four(Rules[Position]):
    def opening(self) -> Position:
        return Position((None, None), (0, 0), (0,), (0, 0))

    def legal_moves(self, state: Position, seat: int) -> list[int]:
        free = playable(state.taken)
        return [column for column in range(COLUMNS) if free & IN_COLUMN[column]]

    def play(self, state: Position, moves: Sequence[int]) -> Position:
        [seat] = state.to_move
        own = state.discs[seat] | playable(state.taken) & IN_COLUMN[moves[seat]]
        discs = (state.discs[0], own) if seat else (own, state.discs[1])
        if fours(own):
            return Position(tuple(moves), (1 - seat, seat), (), discs)
        return Position(tuple(moves), (0, 0), (1 - seat,) if playable(discs[0] | discs[1]) else (), discs)

    def forfeit(self, state: Position, seats: Collection[int]) -> Position:
        return state._replace(scores=(int(0 not in seats), int(1 not in seats)), to_move=())

    def details(self, state: Position) -> Message:
        """`grid` is the rows from the top. `line` is each [row, column] of it that is part of a four."""
        won = fours(state.discs[0]) | fours(state.discs[1]) if any(state.scores) else 0
        cells = ((row, column) for row in range(ROWS) for column in range(COLUMNS)) if won else ()
        grid = [_row(state.discs[0] >> row & BOTTOM, state.discs[1] >> row & BOTTOM) for row in _FROM_TOP]
        line = [[row, column] for row, column in cells if won & cell(column, ROWS - 1 - row)]
        return {"grid": grid, "line": line}

    def features(self, state: Position, seat: int) -> list[float]:
        """The seat's own discs and then the other's, each as rows from the top."""
        cells = [cell(column, row) for row in _FROM_TOP for column in range(COLUMNS)]
        return [bool(state.discs[side] & each) for side in (seat, 1 - seat) for each in cells]

    def progress(self, state: Position) -> float:
        return state.taken.bit_count() / (COLUMNS * ROWS)

    def moments(self, before: Position, after: Position) -> list[tuple[str, str, float]]:
        [seat], discs = before.to_move, after.taken.bit_count()
        if fours(after.discs[seat]):
            return [("win", f"{{{seat}}} has four in a row", discs)]
        if before.wins_for(seat):
            return [("miss", f"{{{seat}}} misses a win", discs)]
        if after.wins_for(seat).bit_count() > 1:
            return [("fork", f"{{{seat}}} threatens two columns", discs)]
        if before.wins_for(1 - seat) & after.taken:
            return [("block", f"{{{seat}}} blocks", discs)]
        return []


_FROM_TOP = range(ROWS - 1, -1, -1)


@lru_cache(maxsize=4096)
def _row(first: int, second: int) -> str:
    cells = (cell(column, 0) for column in range(COLUMNS))
    return "".join(MARKS[0] if first & each else MARKS[1] if second & each else EMPTY for each in cells)
