"""A request as the house bots read it. A set of cells is one integer, with a bit for each cell."""

from collections.abc import Iterable
from typing import NamedTuple

from games.rules import Message


class Body(NamedTuple):
    cells: tuple[int, ...]
    """Head first. A segment that lies on the one before it is 0, so that its leaving frees no cell."""
    health: int


class Grid:
    def __init__(self, request: Message) -> None:
        board, you = request["board"], request["you"]
        self.width: int = board["width"]
        self.height: int = board["height"]
        self.row: int = self.width + 1
        """The shift to the cell above. A spare bit after each row keeps sideways steps from wrapping."""
        self.cells: int = self.rectangle(0)
        self.food = self.bits(board["food"])
        self.me = self._body(you)
        self.rivals = [self._body(snake) for snake in board["snakes"] if snake["id"] != you["id"]]
        self.head = self.me.cells[0]
        self.free = self.cells & ~sum(sum(body.cells[:-1]) for body in (self.me, *self.rivals))
        """The cells that no body will be in after this turn, whatever the heads do."""

    def rectangle(self, margin: int) -> int:
        row = (1 << self.width - margin) - (1 << margin)
        return sum(row << y * self.row for y in range(margin, self.height - margin))

    def bits(self, points: Iterable[Message]) -> int:
        return sum({1 << point["y"] * self.row + point["x"] for point in points})

    def beside(self, cells: int) -> int:
        return (cells << 1 | cells >> 1 | cells << self.row | cells >> self.row) & self.cells

    def exits(self) -> dict[str, int]:
        """The moves that hit no wall or body, each with the cell that it leads to."""
        head, row = self.head, self.row
        steps = {"up": head << row, "down": head >> row, "left": head >> 1, "right": head << 1}
        return {move: cell for move, cell in steps.items() if cell & self.free}

    def distance(self, start: int, goals: int) -> int:
        """Steps through free cells to the nearest goal, or more than any path takes if there is none."""
        for steps, reached in enumerate(self._flood(start)):
            if reached & goals:
                return steps
        return self.width * self.height

    def room(self, start: int) -> int:
        return max(self._flood(start)).bit_count()

    def is_risky(self, cell: int) -> bool:
        """Whether a rival that is at least as long could move there too."""
        heads = sum(rival.cells[0] for rival in self.rivals if len(rival.cells) >= len(self.me.cells))
        return bool(self.beside(heads) & cell)

    def _flood(self, reached: int) -> Iterable[int]:
        before = 0
        while reached != before:
            yield reached
            before, reached = reached, reached | self.beside(reached) & self.free

    def _body(self, snake: Message) -> Body:
        cells = [self.bits([point]) for point in snake["body"]]
        spread = (cell if cell != ahead else 0 for ahead, cell in zip([0, *cells], cells, strict=False))
        return Body(tuple(spread), snake["health"])
