"""A Python file against a house bot, with every match stored, beside kaggle-environments with file agents."""

import statistics
import time

from tests.benchmarks.harness import ROOT, Figure, fresh_arena, run_peer, seconds_for

MATCHES = 1000
KAGGLE_AGENT = "import random\ndef agent(observation, configuration):\n    return random.randrange(3)\n"


def measure():
    with fresh_arena(serve=False) as arena:
        bot, agent = arena.home / "bot.py", arena.home / "agent.py"
        arena.run("new", "dynamite", "--output", bot).check_returncode()
        agent.write_text(KAGGLE_AGENT)

        def one_match():
            arena.run("match", "dynamite", bot, "house:random").check_returncode()

        yield Figure(
            "one match from a cold start",
            statistics.median(seconds_for(one_match) for _ in range(5)),
            "s",
            at_most=1,
        )
        began = time.perf_counter()
        record = arena.run_json("tournament", "dynamite", bot, "house:random", "--repeats", MATCHES)
        seconds, matches = time.perf_counter() - began, record["matches"]
        assert len(matches) == MATCHES and not any(
            it["faults"] for match in matches for it in match["players"]
        )
        yield Figure(f"{MATCHES:,} Dynamite matches", seconds, "s", at_most=60)
        peer = statistics.median(run_peer(ROOT / "tests/benchmarks/kaggle_rps.py", agent, agent))
        speed = sum(match["rounds_played"] for match in matches) / seconds
        yield Figure("the same", speed, "rounds/s", ("kaggle-environments", peer), at_least=30)
