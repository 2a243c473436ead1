"""From a click on Play to the new board, over the API and the match's websocket."""

import json
import time
from contextlib import ExitStack

import requests

from tests.benchmarks.harness import Figure, fresh_arena, p95, seconds_for
from tests.support.bots import SocketBot, plays


def clicks(arena, players, count):
    """Milliseconds for each."""
    war = {"game": "attrition", "players": players, "stepped": True, "settings": {"soldiers": 1000}}
    path = f"/matches/{arena.post('/api/matches', war)['id']}"

    def click(after):
        arena.post(f"/api{path}/step", {"after": after})
        while json.loads(viewer.recv(30))["rounds_played"] == after:
            pass

    with arena.socket(f"/ws{path}") as viewer:
        for after in range(count):
            time.sleep(0.1)
            yield 1000 * seconds_for(click, after)


def measure():
    with fresh_arena() as arena, ExitStack() as stack:
        house = list(clicks(arena, ["house:all-in", "house:one-soldier"], 100))
        yield Figure("house bots only, p95", p95(house), "ms", at_most=50)
        urls = [stack.enter_context(SocketBot(plays("attrition", 1, delay=0.1))).url for _ in range(50)]
        session = stack.enter_context(requests.Session())
        session.trust_env = False
        in_turn = sum(
            seconds_for(lambda u: session.post(f"{u}/move", json={"armies": [9], "soldiers": 9}), url)
            for url in urls
        )
        slow = p95(list(clicks(arena, urls, 30)))
        yield Figure("50 bots that each take 100 ms, p95", slow, "ms", at_most=200)
        yield Figure("the same", slow, "ms", ("asked in turn", 1000 * in_turn))
