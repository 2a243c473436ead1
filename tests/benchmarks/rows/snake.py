"""Snake: four HTTP bots that answer at once, and the rules alone."""

import time
from contextlib import ExitStack
from pathlib import Path
from random import Random

from games.registry import get_game
from games.table import play_out
from tests.benchmarks.harness import Figure, fresh_arena
from tests.support.bots import bot_process

MATCHES = 40


def turns_a_second(arena, urls):
    """Of matches one after another, each stored. With no new food, all four live for about 100 turns."""
    plan = {"game": "snake", "players": urls, "settings": {"minimum_food": 0, "food_spawn_chance": 0}}
    arena.token  # noqa: B018 - fetched by a command the first time
    began = time.perf_counter()
    paths = [f"/api/matches/{arena.post('/api/matches', plan)['id']}" for _ in range(MATCHES)]
    arena.until_ended(paths[-1])
    seconds = time.perf_counter() - began
    records = [arena.get(path) for path in paths]
    assert all(
        it["status"] == "finished" and not any(each["faults"] for each in it["players"]) for it in records
    )
    turns = sum(record["rounds_played"] for record in records)
    return turns / seconds, turns / sum(record["seconds"] for record in records)


def steps_a_second():
    """Over the positions of ten duels between two hunters."""
    game = get_game("snake")
    rules, steps = game.new_rules(game.read_settings({}), 2), []
    rules.dice = Random(1)
    for seed in range(10):
        played = play_out(game, [game.house_bot("hunter")] * 2, seed)
        again = type(played)(game, played.rules.settings, 2, seed)
        before = [again.state, *again.rebuild(played.transcript)]
        steps += zip(before, played.transcript.moves, strict=False)
    began = time.process_time()
    for state, moves in steps * 50:
        rules.play(state, moves)
    return 50 * len(steps) / (time.process_time() - began)


def measure():
    yield Figure("a duel's rules", steps_a_second(), "turns/s", at_least=50_000)
    with fresh_arena() as arena, ExitStack() as stack:
        script = Path(__file__).parents[1] / "circling_snake.js"
        urls = [stack.enter_context(bot_process("node", script)) for _ in range(4)]
        overall, in_play = turns_a_second(arena, urls)
        yield Figure("four HTTP snakes, stored", overall, "turns/s", at_least=1000)
        yield Figure("the same, without the time between matches", in_play, "turns/s")
