"""Plays a Dynamite round robin on a slow network, and compares it with its estimates. `run` gives it a namespace.

python -m tests.benchmarks.fields [--kits 8] [--listening 3] [--slow 1] [--milliseconds 30] [--rounds 300] ...
"""

import argparse
import json
import os
import re
import subprocess
import sys
import tempfile
import time
from collections import Counter
from contextlib import ExitStack
from pathlib import Path
from types import SimpleNamespace

from tests.benchmarks.harness import ROOT
from tests.support.connected import enrol, run_kit
from tests.support.server import Arena
from tests.support.slow_network import FAR_ENDS, IN_A_NAMESPACE, slow_network
from tests.support.waiting import wait_for

MOMENTS = (0.25, 0.5, 0.75)


def run(**options):
    """Takes the options of the command, and returns what it measured."""
    words = [f"--{name}={value}" for name, value in options.items()]
    command = [*IN_A_NAMESPACE, sys.executable, "-m", __spec__.name, "--inside", *words]
    output = subprocess.run(command, cwd=ROOT, check=True, stdout=subprocess.PIPE, timeout=3600).stdout
    return SimpleNamespace(**json.loads(output.splitlines()[-1]))


def gather(arena, stack, folder, options):
    """Starts the downloaded Python kits, each on an address of its own, and returns their players."""

    def thinking(source):
        return re.sub(
            r"(def choose_move.*\n)", rf"\1    __import__('time').sleep({options.thinking})\n", source
        )

    addresses, players = iter(FAR_ENDS), []
    names = [f"kit {n}" for n in range(options.kits)] + [f"slow {n}" for n in range(options.slow)]
    for bot in enrol(arena, "dynamite", *names) if names else []:
        server = SimpleNamespace(url=f"http://{next(addresses)}:{arena.port}")
        edit = thinking if "slow" in bot.name else str
        stack.enter_context(
            run_kit(folder / bot.name, "dynamite", "python", arena=server, token=bot.token, edit=edit)
        )
        players.append(bot.player)
    for name in (f"listening {n}" for n in range(options.listening)):
        everywhere = "import os; os.environ['BIND'] = '0.0.0.0'\n{}".format
        kit = stack.enter_context(run_kit(folder / name, "dynamite", "python", name, edit=everywhere))
        url = f"{next(addresses)}:" + kit.says(r"Listening on port (\d+)\s")
        players.append(arena.post("/api/bots", {"name": name, "game": "dynamite", "url": url})["player"])
    wait_for(lambda: all(it["online"] for it in arena.get("/api/bots") if it["player"] in players), 150)
    return players


def measure(options):
    settings = {"max_rounds": options.rounds, "clock": options.clock}
    with ExitStack() as stack:
        stack.enter_context(slow_network(options.milliseconds / 1000, options.jitter, options.loss))
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        arena = stack.enter_context(Arena(folder / "home", ARENA_HOSTS=",".join(FAR_ENDS)))
        arena.start(host="0.0.0.0")
        players = gather(arena, stack, folder, options)
        # A short practice match each, as in any afternoon, shows the arena their speeds.
        practice = {"game": "dynamite", "settings": {"max_rounds": options.practice}}
        for player in players if options.practice else []:
            arena.post("/api/matches", practice | {"players": [player, "house:rock"]})
        wait_for(lambda: all(it["status"] == "finished" for it in arena.get("/api/matches?limit=100")), 300)
        time.sleep(3)
        body = {"game": "dynamite", "players": players, "settings": settings, "start": False}
        path = f"/api/tournaments/{arena.post('/api/tournaments', body)['id']}"
        before = arena.request("GET", f"{path}/estimate", token=arena.token).json()
        arena.post(f"{path}/start")
        seen = []
        while (record := arena.get(f"{path}?matches=false"))["status"] != "finished":
            seen.append((record["seconds"], record["seconds_left"]))
            time.sleep(1)
        record = arena.get(path)
        assert "Traceback" not in arena.output, arena.output
    seconds, own = record["seconds"], Counter()
    seats = [(match, seat) for match in record["matches"] for seat in match["players"]]
    for match, seat in seats:
        own[seat["name"]] += match["seconds"] * (seat["kind"] == "http")
    during = [min(seen, key=lambda it: abs(it[0] - moment * seconds)) for moment in MOMENTS]
    return {
        "seconds": seconds,
        "estimate": before["seconds"],
        "advice": before["advice"],
        "left_to_real": [round(left / (seconds - then), 2) for then, left in during],
        "listening_total": max(own.values()),
        "faults": sum(seat["faults"] + seat["forfeited"] for _, seat in seats if "slow" not in seat["name"]),
        "load": os.getloadavg()[0],
    }


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kits", type=int, default=8, help="that connect out")
    parser.add_argument("--listening", type=int, default=0, help="kits that listen for HTTP")
    parser.add_argument("--slow", type=int, default=0, help="kits that connect out and think long")
    parser.add_argument("--thinking", type=float, default=1, help="a slow kit's seconds a move")
    parser.add_argument("--milliseconds", type=float, default=30, help="of a round trip")
    parser.add_argument("--jitter", type=float, default=0, help="as a fraction")
    parser.add_argument("--loss", type=float, default=0, help="as a fraction of the packets")
    parser.add_argument("--rounds", type=int, default=2000, help="the most in a match")
    parser.add_argument("--clock", type=float, default=300)
    parser.add_argument("--practice", type=int, default=10, help="rounds that each bot plays beforehand")
    parser.add_argument("--inside", action="store_true", help=argparse.SUPPRESS)
    chosen = vars(parser.parse_args())
    print(json.dumps(measure(SimpleNamespace(**chosen)) if chosen.pop("inside") else vars(run(**chosen))))
