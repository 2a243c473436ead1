"""How soon the server and the commands answer."""

import statistics
import tempfile
import time
from pathlib import Path

from tests.benchmarks.harness import Figure, fresh_arena, seconds_for
from tests.support.server import Arena


def first_page(arena):
    began = time.perf_counter()
    arena.start().request("GET", "/").raise_for_status()
    seconds = time.perf_counter() - began
    arena.stop()
    return seconds


def measure():
    with fresh_arena(serve=False) as arena:

        def typical(*words, **options):
            return statistics.median(
                seconds_for(lambda: arena.run(*words, **options).check_returncode()) for _ in range(7)
            )

        yield Figure(
            "start to first page", statistics.median(first_page(arena) for _ in range(5)), "s", at_most=2
        )
        with tempfile.TemporaryDirectory() as empty, Arena(Path(empty)) as new:
            yield Figure("the same with no data yet", first_page(new), "s", at_most=2)
        yield Figure(
            "rpsls with three players", typical("--players", "a,b,c", program="rpsls"), "s", at_most=0.5
        )
        yield Figure("arena --help", typical("--help"), "s", at_most=0.2)
