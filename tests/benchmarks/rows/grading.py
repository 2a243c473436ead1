"""`arena grade` on sixty sandboxed Python submissions of `four` that answer at once, with its defaults."""

import json
import time

from tests.benchmarks.harness import Figure, fresh_arena

STUDENTS = 60
BOT = """import random
def choose_move(turn, history, briefing):
    return min(turn["legal_moves"], key=lambda column: abs(column - 3) + random.random() * {noise})
"""


def measure():
    with fresh_arena(serve=False) as arena:
        (download := arena.home / "download").mkdir()
        for number in range(1, STUDENTS + 1):
            (download / f"student{number}_{number}_{1000 + number}_bot.py").write_text(
                BOT.format(noise=number)
            )
        began = time.perf_counter()
        result = arena.run("grade", "four", download, "--json", timeout=900)
        seconds, people = time.perf_counter() - began, json.loads(result.stdout)["people"]
        assert sum(bool(it["place"] and not it["faults"]) for it in people) == STUDENTS
        yield Figure(f"{STUDENTS} submissions, with feedback", seconds, "s", at_most=120)
