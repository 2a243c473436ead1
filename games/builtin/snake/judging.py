"""How good a position is for the champion, going mostly by the cells that it reaches before its rivals."""

from collections.abc import Iterator, Sequence
from itertools import chain, repeat
from math import copysign, log1p, sqrt
from operator import or_

from games.builtin.snake.grid import Body, Grid

HUNGRY_BELOW = 25
RIVAL_WORTH = 5


class Judge:
    def __init__(self, grid: Grid) -> None:
        self._row, self._cells, self._inner = grid.row, grid.cells, grid.rectangle(1)
        self._size = grid.width * grid.height
        self.work = 0
        """A measure of the time spent, which is the same on every machine."""

    def value(self, me: Body, rivals: Sequence[Body], occupied: int, food: int) -> float:
        """The weights were tuned by self-play. Cells on the edge count for little, since a snake is shut in there."""
        length, count = len(me.cells), len(rivals)
        mine, theirs, my_meal, their_meal = self._share_out(me, rivals, occupied, food)
        longest = rivals[0] if count == 1 else max(rivals, key=lambda rival: len(rival.cells))
        lead, area, their_area = length - len(longest.cells), mine.bit_count(), theirs.bit_count()
        full = occupied.bit_count() / self._size
        ground = area - their_area / count
        inner = (mine & self._inner).bit_count() - (theirs & self._inner).bit_count() / count
        bodies = (mine & occupied).bit_count() - (theirs & occupied).bit_count() / count
        meals = (mine & food).bit_count() - (theirs & food).bit_count() / count
        nearness = (my_meal and 4 / (3 + my_meal)) - (their_meal and 4 / (3 + their_meal)) / count
        value: float = (
            (ground * (-7.9 + 13.9 * full) + inner * (5.7 + 7.6 * full) - bodies * 2.9) / self._size
            + (log1p(area) - log1p(their_area)) * (1.7 - 0.2 * full)
            + meals * (0.16 - 0.2 * full)
            + nearness * (1.6 - 1.8 * full)
            + (sqrt(me.health) - sqrt(longest.health)) * 0.18
            - RIVAL_WORTH * (count - 1)
        )
        value += copysign(log1p(abs(lead)), lead) * (3 + 1.1 * full)
        value -= _distress(me, area, my_meal)
        return value + _distress(longest, their_area, their_meal) if count == 1 else value

    def _share_out(
        self, me: Body, rivals: Sequence[Body], occupied: int, food: int
    ) -> tuple[int, int, int, int]:
        """The cells that each side reaches first, and then its steps to its nearest food, or 0 if it has none.

        All heads spread a step at a time, the longer first, while the tails move out of the way.
        """
        row, length, front = self._row, len(me.cells), me.cells[0]
        longer = shorter = mine = theirs = my_meal = their_meal = 0
        vacated: Iterator[int] = chain(reversed(me.cells), repeat(0))
        for cells, _ in rivals:
            if len(cells) >= length:
                longer |= cells[0]
            else:
                shorter |= cells[0]
            vacated = map(or_, vacated, chain(reversed(cells), repeat(0)))
        level = len(rivals) == 1 and len(rivals[0].cells) == length
        free = self._cells ^ occupied
        steps = 0
        while front or longer or shorter:
            steps += 1
            free |= next(vacated)
            front = (front << 1 | front >> 1 | front << row | front >> row) & free
            if longer:
                longer = (longer << 1 | longer >> 1 | longer << row | longer >> row) & free
                free ^= longer
                theirs |= longer & ~front if level else longer
            won = front & free
            free ^= won
            mine |= won
            if not level:
                front = won
            if shorter:
                shorter = (shorter << 1 | shorter >> 1 | shorter << row | shorter >> row) & free
                free ^= shorter
                theirs |= shorter
            if not my_meal and won & food:
                my_meal = steps
            if not their_meal and theirs & food:
                their_meal = steps
        self.work += steps + 10 + 4 * len(rivals)
        return mine, theirs, my_meal, their_meal


def _distress(snake: Body, area: int, meal: int) -> float:
    """Grows when its own cells would not hold its body, or have no food that it can reach in time."""
    distress = 2 * (1 - area / len(snake.cells)) if area < len(snake.cells) else 0
    if snake.health < HUNGRY_BELOW and not 0 < meal <= snake.health:
        distress += 2.5 * (1 - snake.health / HUNGRY_BELOW)
    return distress
