"""Throughput on PostgreSQL and Redis as `arena worker` processes are added, where workers are the limit."""

import time
from contextlib import ExitStack

from tests.benchmarks.harness import Figure, fresh_arena
from tests.support.server import services
from tests.support.waiting import wait_for

# Entrants, throws and pace. A worker's places run out when matches wait, as they do for slow bots.
LIMITED_BY = {"the processor": (24, 20_000, None), "a worker's 600 places": (100, 10, 2)}


def rounds_a_second(count, entrants, throws, pace):
    variables = services()
    with ExitStack() as stack:
        web = stack.enter_context(fresh_arena("--workers", "0", **variables))
        for _ in range(count):
            stack.enter_context(fresh_arena(serve=False, **variables)).start_worker("--workers", "1")
        wait_for(lambda: web.request("GET", "/api/health").json().get("workers") == count)
        players = [f"bot {number}=house:random" for number in range(entrants)]
        plan = {"game": "rps", "players": players, "settings": {"throws": throws}, "pace": pace}
        path = f"/api/tournaments/{web.post('/api/tournaments', plan)['id']}"
        while web.get(f"{path}?matches=false")["status"] != "finished":
            time.sleep(0.5)
        tournament = web.get(path)
    return sum(match["rounds_played"] for match in tournament["matches"]) / tournament["seconds"]


def measure():
    for limit, shape in LIMITED_BY.items():
        alone = "one", rounds_a_second(1, *shape)
        for count in (2, 4):
            yield Figure(
                f"{count} workers, limited by {limit}", rounds_a_second(count, *shape), "rounds/s", alone
            )
