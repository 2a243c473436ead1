"""A game whose moves cannot be listed: each is a list of orders, one for any of a colony's ants."""

from pathlib import Path
from typing import NamedTuple

from games.contract import Game, IllegalMove, Mark, Rules
from games.settings import Setting

WIDTH, HEIGHT = 24, 16
ANTS, HILLS = "abcd", "0123"
STEPS = {"N": (0, -1), "S": (0, 1), "W": (-1, 0), "E": (1, 0)}
HOMES = ((3, 3), (20, 12), (20, 3), (3, 12))
WATER = {(x, y) for x in (8, 15) for y in (2, 3, 4, 5, 10, 11, 12, 13)} | {(11, 7), (12, 7), (11, 8), (12, 8)}


class Position(NamedTuple):
    moves: tuple
    scores: tuple
    to_move: tuple
    ants: tuple
    food: frozenset
    rounds_left: int


class Ants(Rules):
    def opening(self):
        ants = tuple(tuple((x + step, y + 1) for step in (-1, 0, 1)) for x, y in HOMES[: self.seats])
        return self._position((None,) * self.seats, ants, set(), self.settings["rounds"])

    def check_move(self, state, seat, move):
        if not isinstance(move, list):
            raise IllegalMove('Send a list of orders, such as [{"ant": 0, "go": "N"}].')
        for order in move:
            if not isinstance(order, dict) or order.get("go") not in list(STEPS):
                raise IllegalMove('Each order needs "go": N, S, W or E.')
            if type(order.get("ant")) is not int or not 0 <= order["ant"] < len(state.ants[seat]):
                raise IllegalMove(f"An order names a missing ant: you have {len(state.ants[seat])}.")
        return [{"ant": order["ant"], "go": order["go"]} for order in move]

    def random_move(self, state, seat, dice):
        return [{"ant": ant, "go": dice.choice("NSWE")} for ant in range(len(state.ants[seat]))]

    def default_move(self, state, seat):
        return []

    def play(self, state, moves):
        ants, food = [list(colony) for colony in state.ants], set(state.food)
        for seat in state.to_move:
            for order in moves[seat]:
                (x, y), (across, down) = state.ants[seat][order["ant"]], STEPS[order["go"]]
                goal = (x + across) % WIDTH, (y + down) % HEIGHT
                if goal not in WATER:
                    ants[seat][order["ant"]] = goal
                if goal in food:
                    food.remove(goal)
                    ants[seat].append(HOMES[seat])
        return self._position(moves, ants, food, state.rounds_left - 1)

    def details(self, state):
        grid = [["~" if (x, y) in WATER else "." for x in range(WIDTH)] for y in range(HEIGHT)]
        marked = [("*", state.food)]
        for seat, colony in enumerate(state.ants):
            marked += [(HILLS[seat], [HOMES[seat]]), (ANTS[seat], colony)]
        for mark, places in marked:
            for x, y in places:
                grid[y][x] = mark
        return {"map": grid, "ants": state.ants, "food": sorted(state.food), "rounds_left": state.rounds_left}

    def _position(self, moves, ants, food, rounds_left):
        while len(food) < 20:
            food |= {(self.dice.randrange(WIDTH), self.dice.randrange(HEIGHT))} - WATER
        to_move = tuple(range(self.seats)) if rounds_left else ()
        ants = tuple(map(tuple, ants))
        return Position(tuple(moves), tuple(map(len, ants)), to_move, ants, frozenset(food), rounds_left)


GAME = Game(
    slug="ants",
    title="Ants",
    tagline="Gather food, and grow the largest colony.",
    folder=Path(__file__).parent / "example_files",
    rules=Ants,
    own_settings=(Setting("rounds", "Rounds", 100, 1, 1000, sets_length=True),),
    score_name="ants",
    most_seats=4,
    chance=True,
    legend=(
        Mark("~", "wall", "water"),
        Mark("*", "piece", "food"),
        Mark(HILLS, "area", "hill", "▲"),
        Mark(ANTS, "piece", "ant"),
    ),
)
