"""Estimates beside real lengths, for Dynamite round robins with listening and slow bots on a network with delay."""

from tests.benchmarks.fields import run
from tests.benchmarks.harness import Figure

CLOCK = 30


def _estimates(work, result):
    yield Figure(work, result.seconds, "s")
    error = abs(result.estimate / result.seconds - 1)
    yield Figure("  the estimate's error before the start", 100 * error, "%", at_most=30)
    worst = max(abs(ratio - 1) for ratio in result.left_to_real)
    yield Figure("  the worst of three during play", 100 * worst, "%", at_most=30)
    yield Figure("  faults of the quick bots", result.faults, "in all", at_most=0)


def measure():
    yield from _estimates("12 kits at 30 ms", run(kits=12))
    mixed = run(kits=6, listening=3, rounds=150)
    yield from _estimates("6 kits and 3 that listen, 150 rounds a match", mixed)
    baseline = "the slowest listening bot's own matches", mixed.listening_total
    yield Figure("  its length", mixed.seconds, "s", baseline, at_most=1.3)
    slow = run(kits=8, slow=1, rounds=150, clock=CLOCK)
    yield from _estimates(f"8 kits and one that takes 1 s a move, with a clock of {CLOCK} s", slow)
    yield Figure("  its length", slow.seconds, "s", ("a clock", CLOCK), at_most=2)
    # A tenth of a default match, with a tenth of its clock.
    far = run(kits=0, listening=2, rounds=200, clock=CLOCK, milliseconds=300, jitter=0.5, loss=0.01)
    yield from _estimates("2 kits that listen at 300 ms, with 50% jitter and 1% loss", far)
