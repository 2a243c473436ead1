"""Pairing a Swiss round, at the usual size and at ten times it."""

import random
import time

from games.competition.formats.fixtures import Entrant, Placing
from games.competition.formats.swiss import Swiss
from games.registry import get_game
from tests.benchmarks.harness import Figure

WIN, LOSS = Placing(1, 1000), Placing(2, 500)


def slowest_round(entrants, rounds):
    """In milliseconds. The better seed wins three matches in four."""
    field = [Entrant(number) for number in range(1, entrants + 1)]
    swiss, dice = Swiss(get_game("dynamite"), {"rounds": rounds}, field), random.Random(1)
    history, slowest = [], 0
    for _ in range(swiss.rounds):
        began = time.perf_counter()
        due = swiss.due(history)
        slowest = max(slowest, time.perf_counter() - began)
        for fixture in due:
            first_wins = (fixture.entrants[0] == min(fixture.entrants)) == (dice.random() < 0.75)
            result = (WIN, LOSS) if first_wins else (LOSS, WIN)
            history.append(fixture if fixture.is_bye else fixture._replace(result=result))
    return 1000 * slowest


def measure():
    # The first rematch also pays for importing networkx.
    slowest_round(4, 5)
    for rounds, work in ((0, "by default"), (100, "of 100, the most there can be")):
        usual = "50 entrants", slowest_round(50, rounds)
        yield Figure(f"500 entrants, the slowest round {work}", slowest_round(500, rounds), "ms", usual)
    yield Figure("100 entrants, the slowest of 100 rounds, as rematches begin", slowest_round(100, 100), "ms")
