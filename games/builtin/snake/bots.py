"""The house bots, weakest first."""

from abc import abstractmethod

from games.builtin.snake.grid import Grid
from games.builtin.snake.search import Search
from games.house import HouseBot
from games.rules import Message

HUNGRY_BELOW = 30
LEAD_TO_HUNT = 2
MILLISECONDS_TO_THINK = 100
WORK_PER_MILLISECOND = 1600
"""The champion counts work and not time, so that a seed gives the same match on any machine."""


class OneStepBot(HouseBot):
    """Takes the exit that it likes best, and one at random among equals."""

    def move(self, question: Message) -> str:
        grid = Grid(question)
        exits = list(grid.exits().items())
        self.dice.shuffle(exits)
        return max(exits, key=lambda exit: self.liking(grid, exit[1]))[0] if exits else "up"

    @abstractmethod
    def liking(self, grid: Grid, cell: int) -> tuple[int, ...]: ...


class Wanderer(OneStepBot):
    """Steps onto any free cell, and eats only by accident."""

    name = "random"

    def liking(self, grid: Grid, cell: int) -> tuple[int, ...]:
        return ()


class Glutton(OneStepBot):
    """Runs for the nearest food, even into a dead end or a longer snake's path."""

    def liking(self, grid: Grid, cell: int) -> tuple[int, ...]:
        return (-grid.distance(cell, grid.food),)


class Hermit(OneStepBot):
    """Stays short, chases its own tail, and eats only when it is hungry."""

    def liking(self, grid: Grid, cell: int) -> tuple[int, ...]:
        hungry = grid.me.health < HUNGRY_BELOW
        goal = grid.food if hungry else [it for it in grid.me.cells if it][-1]
        return *_safety(grid, cell), hungry or not cell & grid.food, -grid.distance(cell, goal)


class Hunter(OneStepBot):
    """Eats until it is the longest, and then goes for the other snakes' heads."""

    def liking(self, grid: Grid, cell: int) -> tuple[int, ...]:
        lead = len(grid.me.cells) - max((len(rival.cells) for rival in grid.rivals), default=0)
        hunting = lead >= LEAD_TO_HUNT and grid.me.health >= HUNGRY_BELOW
        goals = grid.beside(sum(rival.cells[0] for rival in grid.rivals)) if hunting else grid.food
        return *_safety(grid, cell), -grid.distance(cell, goals)


class Champion(HouseBot):
    """Searches several turns ahead for the most ground and food, and shuts its rivals in."""

    def move(self, question: Message) -> str:
        milliseconds = min(question["game"]["timeout"], MILLISECONDS_TO_THINK)
        return Search(Grid(question), milliseconds * WORK_PER_MILLISECOND).best_move(self.dice)


def _safety(grid: Grid, cell: int) -> tuple[int, int]:
    """Room for its whole body matters most, and then keeping away from longer heads."""
    return min(grid.room(cell), len(grid.me.cells)), not grid.is_risky(cell)


BOTS = (Wanderer, Glutton, Hermit, Hunter, Champion)
