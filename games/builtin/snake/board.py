"""Snakes on a square board: where they start, how they move and eat, and what puts them out."""

from collections.abc import Sequence
from functools import lru_cache
from random import Random
from typing import NamedTuple

Cell = tuple[int, int]
"""(x, y), with (0, 0) at the bottom left."""

STEPS = {"up": (0, 1), "down": (0, -1), "left": (-1, 0), "right": (1, 0)}
FULL_HEALTH = 100
CAUSES = {
    "wall": "hit the wall",
    "self": "ran into itself",
    "body": "ran into the body of {}",
    "head": "lost a head-on crash with {}",
    "tie": "crashed head-on with {} at equal length",
    "starved": "starved",
}


class Death(NamedTuple):
    turn: int
    cause: str
    """A key of `CAUSES`."""
    by: int | None = None
    """The seat whose body or head it met."""

    def in_words(self) -> str:
        """Follows the snake's name. `{0}`, `{1}`... stand for the players' names."""
        return CAUSES[self.cause].format(f"{{{self.by}}}")


class Snake(NamedTuple):
    body: tuple[Cell, ...]
    """Head first. A dead snake keeps the body that it died with, and is in nobody's way."""
    health: int = FULL_HEALTH
    death: Death | None = None


class Position(NamedTuple):
    moves: tuple[str | None, ...]
    to_move: tuple[int, ...]
    turn: int
    snakes: tuple[Snake, ...]
    food: tuple[Cell, ...]
    shouts: tuple[str, ...]
    colors: tuple[str, ...]

    @property
    def scores(self) -> tuple[int, ...]:
        return tuple([len(snake.body) for snake in self.snakes])


def lay_out(size: int, seats: int, dice: Random) -> tuple[tuple[Snake, ...], tuple[Cell, ...]]:
    """The snakes and the food of the opening position."""
    low, middle, high = 1, (size - 1) // 2, size - 2
    corners = [(low, low), (low, high), (high, low), (high, high)]
    sides = [(low, middle), (middle, low), (middle, high), (high, middle)]
    dice.shuffle(corners)
    dice.shuffle(sides)
    heads = (corners + sides if dice.random() < 0.5 else sides + corners)[:seats]
    food: list[Cell] = []
    for x, y in heads if seats <= 4 or size >= 11 else ():
        diagonals = [(x + dx, y + dy) for dx in (-1, 1) for dy in (-1, 1)]
        outward = [(a, b) for a, b in diagonals if (a - x) * (x - middle) > 0 or (b - y) * (y - middle) > 0]
        food.append(dice.choice([it for it in outward if it not in food and not set(it) <= {0, size - 1}]))
    return tuple(Snake((head,) * 3) for head in heads), (*food, (middle, middle))


def advance(
    snakes: Sequence[Snake], food: tuple[Cell, ...], headings: Sequence[str], size: int, turn: int
) -> tuple[tuple[Snake, ...], tuple[Cell, ...]]:
    """The snakes after one turn, and the food that they leave."""
    moved, left = list(snakes), food
    on_board: dict[int, tuple[Cell, ...]] = {}
    for seat, (body, health, death) in enumerate(snakes):
        if death:
            continue
        (x, y), (dx, dy) = body[0], STEPS[headings[seat]]
        head = x, y = x + dx, y + dy
        body, health = (head,) + body[:-1], health - 1  # noqa: RUF005
        if head in food:
            body, health, left = (*body, body[-1]), FULL_HEALTH, tuple(it for it in left if it != head)
        if health <= 0:
            death = Death(turn, "starved")
        elif not (0 <= x < size and 0 <= y < size):
            death = Death(turn, "wall")
        else:
            on_board[seat] = body
        moved[seat] = Snake(body, health, death)
    for seat in on_board:
        if crash := _crash(seat, on_board):
            moved[seat] = moved[seat]._replace(death=Death(turn, *crash))
    return tuple(moved), left


def _crash(seat: int, bodies: dict[int, tuple[Cell, ...]]) -> tuple[str, int | None] | None:
    own = bodies[seat]
    head, winner = own[0], None
    if head in own[1:]:
        return "self", None
    for other, body in bodies.items():
        if other != seat and head in body:
            if head in body[1:]:
                return "body", other
            if len(body) >= len(own if winner is None else bodies[winner]):
                winner = other
    if winner is None:
        return None
    return "head" if len(bodies[winner]) > len(own) else "tie", winner


def food_cells(snakes: Sequence[Snake], food: Sequence[Cell], size: int) -> list[Cell]:
    """Where new food may land: the cells that are free, and not beside a living head."""
    taken = set(food)
    for snake in snakes:
        if not snake.death:
            x, y = snake.body[0]
            taken.update(snake.body, [(x + dx, y + dy) for dx, dy in STEPS.values()])
    return [cell for cell in _cells(size) if cell not in taken]


@lru_cache
def _cells(size: int) -> list[Cell]:
    return [(x, y) for x in range(size) for y in range(size)]
