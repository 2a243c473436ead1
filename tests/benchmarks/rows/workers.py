"""Throughput on PostgreSQL and Redis as `arena worker` processes are added, where workers are the limit."""

import time
from contextlib import ExitStack

from tests.benchmarks.harness import Figure, fresh_arena
from tests.support.server import services
from tests.support.tournaments import round_robin
from tests.support.waiting import wait_for

ENTRANTS = [f"bot {number}=house:random" for number in range(24)]
COUNTS = (1, 2, 4)


def rounds_a_second(count):
    variables = services()
    with ExitStack() as stack:
        web = stack.enter_context(fresh_arena("--workers", "0", **variables))
        for _ in range(count):
            stack.enter_context(fresh_arena(serve=False, **variables)).start_worker("--workers", "1")
        wait_for(lambda: web.request("GET", "/api/health").json().get("workers") == count)
        path = round_robin(web, ENTRANTS, points_to_win=10_000, max_rounds=20_000)
        while web.get(f"{path}?matches=false")["status"] != "finished":
            time.sleep(0.5)
        tournament = web.get(path)
    return sum(match["rounds_played"] for match in tournament["matches"]) / tournament["seconds"]


def measure():
    alone = rounds_a_second(1)
    for count in COUNTS[1:]:
        yield Figure(f"{count} workers", rounds_a_second(count), "rounds/s", ("one", alone))
