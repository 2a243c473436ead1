"""Round robins among remote bots, against the time that the busiest of them spends answering."""

import statistics

from tests.benchmarks.harness import ROOT, Figure, fresh_arena
from tests.benchmarks.tournaments import watched_round_robin
from tests.support.bots import bot_process


def measure():
    yield _figure(16, 5, 0, {"points_to_win": 1000, "max_rounds": 100}, at_most=1.15)
    yield _figure(30, 20, 5, {"points_to_win": 20, "max_rounds": 40, "dynamite_count": 2}, at_most=1.3)


def _figure(bots, delay_ms, jitter_ms, settings, at_most):
    script = ROOT / "tests/benchmarks/timed_bots.js"
    with fresh_arena() as arena, bot_process("node", script, bots, delay_ms, jitter_ms) as index:
        urls = [bot["url"] for bot in arena.http.get(index).json()]
        record = watched_round_robin(arena, "dynamite", urls, settings)
        busiest = max(bot["seconds"] for bot in arena.http.get(index).json())
    lengths = [match["rounds_played"] for match in record["matches"]]
    rounds = f"{statistics.fmean(lengths):.0f} ± {statistics.pstdev(lengths):.0f} rounds a match"
    work = f"{bots} bots at {delay_ms} ± {jitter_ms} ms a call, {rounds}"
    return Figure(work, record["seconds"], "s", ("the busiest bot's own calls", busiest), at_most=at_most)
