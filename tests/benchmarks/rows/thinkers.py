"""A round robin of Four in a Row among 12 downloaded kits that think from 50 ms to 1 s a move."""

import re
import tempfile
from collections import Counter
from contextlib import ExitStack
from pathlib import Path

from tests.benchmarks.harness import Figure, fresh_arena
from tests.support.connected import enrol, run_kit

KITS = 12
SECONDS = [0.05 + 0.95 * number / (KITS - 1) for number in range(KITS)]


def thinking(seconds):
    pause = rf"\1    __import__('time').sleep({seconds})\n"
    return lambda source: re.sub(r"(?m)(^def choose_move.*\n)", pause, source, count=1)


def measure():
    with fresh_arena() as arena, ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        bots = enrol(arena, "four", *(f"kit {number}" for number in range(KITS)))
        for bot, seconds in zip(bots, SECONDS, strict=True):
            kit = run_kit(
                folder / bot.name, "four", "python", arena=arena, token=bot.token, edit=thinking(seconds)
            )
            stack.enter_context(kit).says("Connected as")
        started = arena.post("/api/tournaments", {"game": "four", "players": [bot.player for bot in bots]})
        record = arena.until_ended(f"/api/tournaments/{started['id']}", 900)
    moves, faults = Counter(), 0
    for match in record["matches"]:
        for seat, player in enumerate(match["players"]):
            moves[player["name"]] += (match["rounds_played"] + 1 - seat) // 2
            faults += player["faults"] + player["forfeited"]
    own = max(moves[bot.name] * seconds for bot, seconds in zip(bots, SECONDS, strict=True))
    baseline = "the slowest bot's own thinking", own
    yield Figure(f"{len(record['matches'])} matches", record["seconds"], "s", baseline, at_most=1.2)
    yield Figure("  faults", faults, "in all", at_most=0)
