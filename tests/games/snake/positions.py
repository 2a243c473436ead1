"""Snake positions, written as lists of cells with the head first."""

from games.builtin.snake.board import Position, Snake
from games.registry import get_game

GAME = get_game("snake")
NO_NEW_FOOD = {"minimum_food": 0, "food_spawn_chance": 0}


def position(*bodies, food=(), health=None, **settings):
    """The rules and a state. `health` is by seat, where it is not 50."""
    rules = GAME.new_rules(GAME.read_settings(NO_NEW_FOOD | settings), len(bodies))
    snakes = tuple(Snake(tuple(body), (health or {}).get(seat, 50)) for seat, body in enumerate(bodies))
    seats, blank = tuple(range(len(bodies))), ("",) * len(bodies)
    return rules, Position((None,) * len(seats), seats, 10, snakes, tuple(food), blank, blank)


def row(y, first_x, last_x):
    step = 1 if last_x >= first_x else -1
    return [(x, y) for x in range(first_x, last_x + step, step)]
