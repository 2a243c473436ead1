"""The champion's search: alpha-beta, a turn deeper each time, in which the rivals answer each of its moves."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import reduce
from itertools import product
from math import inf
from operator import or_
from random import Random
from statistics import fmean
from typing import NamedTuple

from games.builtin.snake.board import FULL_HEALTH
from games.builtin.snake.grid import Body, Grid
from games.builtin.snake.judging import Judge

WORK_PER_TURN = 12
DEEPEST = 30
WIN = 1000
DRAW = -15
"""Both dying at once is worth less than playing on from almost any position."""
RIVALS_SEARCHED = 3
"""The nearest few. Each of the others gets one move, unless it could meet the champion's head at once."""


class Node(NamedTuple):
    me: Body
    rivals: Sequence[Body]
    blocked: int
    """The cells that are still taken once the tails have moved."""
    food: int


class OutOfWork(Exception):
    pass


class Search:
    def __init__(self, grid: Grid, work: int) -> None:
        self._grid, self._judge, self._allowed = grid, Judge(grid), work
        self._best_before: dict[tuple[int, int], int] = {}
        """By a snake's head and its opponent's, the cell that it last did best to move to. That is tried first."""
        self._gambling = False
        """Set once every move loses to the best replies. The rivals are then taken to move at random."""

    def best_move(self, dice: Random) -> str:
        grid = self._grid
        moves = {cell: move for move, cell in grid.exits().items()}
        rivals = sorted(grid.rivals, key=lambda rival: self._distance(rival, grid.me))
        turn = Node(grid.me, rivals, grid.cells ^ grid.free, grid.food)
        options = self._steps(grid.me, turn, 0)
        dice.shuffle(options)
        losing, depth, best = set(), 1, -inf
        with suppress(OutOfWork):
            while len(options) > 1 and rivals and depth < DEEPEST and best < WIN:
                best = -inf
                for moved in options.copy():
                    if (value := self._worst(turn, moved, depth, best, inf)) > best:
                        best = value
                        options.insert(0, options.pop(options.index(moved)))
                    if value <= -WIN:
                        losing.add(moved)
                if best <= -WIN and not self._gambling:
                    self._gambling = True
                else:
                    depth += 1
        return moves[min(options, key=losing.__contains__).cells[0]] if options else "up"

    def _best(self, turn: Node, depth: int, alpha: float, beta: float) -> float:
        self._judge.work += WORK_PER_TURN
        if self._judge.work > self._allowed:
            raise OutOfWork
        best, nearest = -WIN - depth - 1.0, turn.rivals[0]
        options = self._steps(turn.me, turn, nearest.cells[0])
        if not options and len(turn.rivals) == 1 and not self._steps(nearest, turn, 0):
            return DRAW
        for moved in options:
            if (value := self._worst(turn, moved, depth, max(alpha, best), beta)) > best:
                best, self._best_before[turn.me.cells[0], nearest.cells[0]] = value, moved.cells[0]
                if best >= beta:
                    break
        return best

    def _worst(self, turn: Node, moved: Body, depth: int, alpha: float, beta: float) -> float:
        worst, replies = inf, self._replies(turn, moved, depth)
        if self._gambling:
            return fmean([self._outcome(turn, moved, reply, depth, -inf, inf) for reply in replies])
        for reply in replies:
            if (value := self._outcome(turn, moved, reply, depth, alpha, min(beta, worst))) < worst:
                worst = value
                for rival in reply:
                    self._best_before[rival.cells[1], moved.cells[0]] = rival.cells[0]
                if worst <= alpha:
                    break
        return worst

    def _outcome(
        self, turn: Node, me: Body, reply: Sequence[Body], depth: int, alpha: float, beta: float
    ) -> float:
        """The value once all have moved. A rival with no move is missing from `reply`."""
        head, rivals = me.cells[0], []
        heads, tails = head, me.cells[-1]
        for rival in reply:
            if rival.cells[0] != head:
                rivals.append(rival)
                heads |= rival.cells[0]
                tails |= rival.cells[-1]
            elif len(rival.cells) >= len(me.cells):
                return DRAW if len(reply) == 1 and len(rival.cells) == len(me.cells) else -WIN - depth
        if not rivals:
            return WIN + depth
        occupied = turn.blocked | heads
        if len(rivals) < len(turn.rivals):
            occupied = reduce(or_, (sum(body.cells) for body in (me, *rivals)))
        if depth == 1:
            return self._judge.value(me, rivals, occupied, turn.food & ~heads)
        return self._best(Node(me, rivals, occupied & ~tails, turn.food & ~heads), depth - 1, alpha, beta)

    def _replies(self, turn: Node, moved: Body, depth: int) -> Iterator[tuple[Body, ...]]:
        choices = [self._steps(rival, turn, moved.cells[0]) for rival in turn.rivals]
        for place, rival in enumerate(turn.rivals if len(choices) > 1 else ()):
            if self._distance(rival, turn.me) > 2 * (depth + 2 if place < RIVALS_SEARCHED else 1):
                del choices[place][1:]
        return product(*filter(None, choices))

    def _steps(self, snake: Body, turn: Node, opponent: int) -> list[Body]:
        """The snake after each move that it survives, if no other head comes to the same cell."""
        (cells, health), row, found = snake, self._grid.row, []
        head, rest, free = cells[0], cells[:-1], self._grid.cells ^ turn.blocked
        for cell in (head << row, head >> row, head >> 1, head << 1):
            if cell & free:
                if cell & turn.food:
                    found.append(Body((cell, *rest, 0), FULL_HEALTH))
                elif health > 1:
                    found.append(Body((cell,) + rest, health - 1))  # noqa: RUF005
                if found and cell == self._best_before.get((head, opponent)):
                    found.reverse()
        return found

    def _distance(self, one: Body, other: Body) -> int:
        y, x = divmod(one.cells[0].bit_length() - 1, self._grid.row)
        other_y, other_x = divmod(other.cells[0].bit_length() - 1, self._grid.row)
        return abs(x - other_x) + abs(y - other_y)
