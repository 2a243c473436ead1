"""A round robin of 20 simple house bots, with every match stored, against Axelrod's tournament."""

from itertools import cycle, islice

from tests.benchmarks.harness import ROOT, Figure, fresh_arena, run_peer
from tests.benchmarks.tournaments import watched_round_robin

SIMPLE = ("rock", "random", "cycle", "copycat", "hindsight", "gambler")

# Turns and repeats: the game's default length, then Axelrod's own defaults. In a repeat, Axelrod looks up the
# matches of strategies that use no dice, and does not play them again.
SHAPES = ((1000, 1), (200, 10))


def measure():
    players = [f"house:{name}" for name in islice(cycle(SIMPLE), 20)]
    for turns, repeats in SHAPES:
        peer = run_peer(ROOT / "tests/benchmarks/axelrod_tournament.py", turns, repeats)
        with fresh_arena() as arena:
            record = watched_round_robin(arena, "rps", players, {"throws": turns}, {"repeats": repeats})
        speed = sum(match["rounds_played"] for match in record["matches"]) / record["seconds"]
        work = f"{len(record['matches']):,} matches of {turns} turns"
        yield Figure(work, speed, "turns/s", ("Axelrod", peer), at_least=2)
