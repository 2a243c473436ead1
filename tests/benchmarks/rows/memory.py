"""Memory of all the server's processes, and the processor that they take when idle."""

import time
from contextlib import ExitStack

import psutil

from tests.benchmarks.harness import Figure, fresh_arena
from tests.support.bots import node_bot
from tests.support.tournaments import round_robin

IDLE_SECONDS = 20


def family(arena):
    server = psutil.Process(arena.process.pid)
    return [server, *server.children(recursive=True)]


def megabytes(arena):
    return sum(process.memory_info().rss for process in family(arena)) / 1e6


def peak_during(arena, path):
    peak = megabytes(arena)
    while arena.get(f"{path}?matches=false")["status"] != "finished":
        peak = max(peak, megabytes(arena))
        time.sleep(0.25)
    return peak


def processor_seconds(arena):
    return sum(sum(process.cpu_times()[:2]) for process in family(arena))


def measure():
    with fresh_arena() as arena:
        with ExitStack() as stack:
            bots = [
                stack.enter_context(node_bot("ROCK", "PAPER", "SCISSORS", *["ROCK"] * n)) for n in range(30)
            ]
            path = round_robin(
                arena, [*bots, "house:champion", "house:random"], points_to_win=100, max_rounds=200
            )
            yield Figure("during a tournament of 32 bots", peak_during(arena, path), "MB", at_most=400)
        house = [f"bot {number}=house:random" for number in range(46)]
        sizes = []
        for _ in range(11):
            peak_during(arena, round_robin(arena, house, points_to_win=100, max_rounds=200))
            sizes.append(megabytes(arena))
        yield Figure("after 10,350 more matches", sizes[-1], "MB", ("before them", sizes[0]), at_most=1.1)
        before = processor_seconds(arena)
        time.sleep(IDLE_SECONDS)
        yield Figure(
            "idle", 100 * (processor_seconds(arena) - before) / IDLE_SECONDS, "% of a core", at_most=2
        )
