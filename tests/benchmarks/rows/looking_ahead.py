"""A bot's search with the game's own rules: a step lists the moves, plays one round and asks whether it is over."""

import random
import time

from games.lookahead import Lookahead
from games.play import Match
from tests.benchmarks.harness import Figure

STEPS = 200_000


def measure():
    yield Figure("steps of `four`", _steps_a_second("four"), "a second", at_least=100_000)
    yield Figure("steps of a Snake duel", _steps_a_second("snake"), "a second", at_least=50_000)


def _steps_a_second(game):
    match, choice = Match(game, None, None, seed=1), random.Random(1).choice
    position = start = Lookahead(match.game.for_lookahead, match.briefing(0)).position(
        match.question(0), [], []
    )
    began = time.process_time()
    for _ in range(STEPS):
        position = position.play(*[choice(position.moves(seat)) for seat in position.to_move])
        if position.over:
            position = start
    return STEPS / (time.process_time() - began)
