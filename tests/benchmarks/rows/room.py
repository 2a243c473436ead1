"""A default Dynamite round robin among the downloaded kits, on a network with real delay."""

from tests.benchmarks.harness import Figure
from tests.benchmarks.room import run

ALL_LANGUAGES = "python,javascript,ruby,go,java,csharp,editor"
# Enough to outweigh a match's fixed costs, and few enough that 4,950 matches end within minutes.
ROUNDS_AMONG_A_HUNDRED = 400


def _figures(work, result, **target):
    yield Figure(work, result.seconds, "s", **target)
    yield Figure("  faults", result.faults, f"in {result.rounds:,} rounds", at_most=0)


def _arenas_share(result):
    return result.microseconds["web"] + result.microseconds["workers"]


def measure():
    yield from _figures("30 Python kits at 30 ms", (plain := run()), at_most=85)
    yield Figure("  the arena's processor time a round", _arenas_share(plain), "µs", at_most=70)
    watched = run(viewers=40)
    yield from _figures("the same with 40 viewers", watched)
    yield Figure("  their pages, p95", watched.page_milliseconds["all"], "ms", at_most=200)
    lossy = run(milliseconds=80, jitter=0.5, loss=0.01)
    baseline = "the longest match's round trips", lossy.round_trip_seconds
    yield from _figures("at 80 ms, with 50% jitter and 1% loss", lossy, baseline=baseline, at_most=3)
    yield from _figures("six languages and the editor at 30 ms", run(languages=ALL_LANGUAGES), at_most=120)
    yield from _figures("one kit's gauntlet at 30 ms", run(kits=1), at_most=90)
    thirty, hundred = (run(kits=kits, rounds=ROUNDS_AMONG_A_HUNDRED) for kits in (30, 100))
    yield from _figures(f"100 kits, {ROUNDS_AMONG_A_HUNDRED} rounds a match", hundred)
    baseline = "with 30 kits", _arenas_share(thirty)
    yield Figure("  the arena's processor time a round", _arenas_share(hundred), "µs", baseline, at_most=1)
