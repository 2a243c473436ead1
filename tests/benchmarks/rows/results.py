"""Ratings, downloads, export and import with 500 bots, at 100,000 matches against 10,000."""

from contextlib import ExitStack

from tests.benchmarks.harness import Figure, fresh_arena, seconds_for
from tests.benchmarks.rows.archive import filled_arena

# In a process of its own, since the server has its fit ready before anyone asks.
FIT = """
import time, games.competition.ratings
from arena.features.ratings.fits import fit_of
began = time.perf_counter()
assert fit_of("dynamite", None).matches
print(time.perf_counter() - began)
"""


def timings(matches):
    with ExitStack() as stack:
        arena = filled_arena(stack, matches)
        empty = stack.enter_context(fresh_arena(serve=False))
        file = arena.home / "moving.arena"

        def fetch(path):
            return seconds_for(lambda: arena.request("GET", path).raise_for_status())

        return {
            "ratings, fitted afresh": float(arena.python(FIT)),
            "all matches as CSV": fetch("/results/matches.csv"),
            "all standings as CSV": fetch("/results/standings.csv"),
            "arena export": seconds_for(lambda: arena.run("export", file).check_returncode()),
            "arena import": seconds_for(lambda: empty.run("import", file).check_returncode()),
        }


def measure():
    small, large = timings(10_000), timings(100_000)
    for work, seconds in large.items():
        yield Figure(work, seconds, "s", ("with a tenth", small[work]), at_most=13)
