"""A Dynamite match between two websocket bots, beside a bare relay through daphne with the same bots and messages."""

import statistics
import subprocess
import sys
import tempfile
from contextlib import ExitStack
from pathlib import Path
from types import SimpleNamespace

from tests.benchmarks.harness import ROOT, Figure, fresh_arena
from tests.support.connected import enrol, run_kit, start_match

ROUNDS = 2000
MATCHES = 11


def measure():
    with fresh_arena() as arena, ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))

        def connected(kit, server, token=""):
            place = Path(tempfile.mkdtemp(dir=folder))
            program = stack.enter_context(run_kit(place, "dynamite", kit, arena=server, token=token))
            program.says("Connected as")
            return program

        def matches_between(kit):
            bots = enrol(arena, "dynamite", f"{kit} 1", f"{kit} 2")
            programs = [connected(kit, arena, bot.token) for bot in bots]
            for number in range(1, MATCHES + 1):
                players = [bot.player for bot in bots]
                path = start_match(arena, "dynamite", *players, points_to_win=50_000, max_rounds=ROUNDS)
                programs[0].says(r"Match \d+", times=number)
                record = arena.until_ended(path)
                assert record["rounds_played"] == ROUNDS and not any(it["faults"] for it in record["players"])
                yield ROUNDS / record["seconds"]

        command = [sys.executable, ROOT / "tests/benchmarks/bare_relay.py", str(ROUNDS)]
        relay = stack.enter_context(subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE))
        stack.callback(relay.kill)
        address = SimpleNamespace(url=f"http://127.0.0.1:{int(relay.stdout.readline())}")
        for _ in range(2):
            connected("javascript", address)
        ours, bare = [], []
        # In turns, so that both meet the same noise.
        for speed in matches_between("javascript"):
            ours.append(speed)
            relay.stdin.write(b"\n")
            relay.stdin.flush()
            bare.append(ROUNDS / float(relay.stdout.readline()))
        baseline = "a bare relay", statistics.median(bare)
        yield Figure("two Node websocket bots", statistics.median(ours), "rounds/s", baseline, at_least=0.8)
        yield Figure("two Python kits", statistics.median(matches_between("python")), "rounds/s")
