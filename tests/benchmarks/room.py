"""A room of downloaded kits on a slow network. It needs a network namespace of its own, which `run` gives it.

python -m tests.benchmarks.room [--kits 30] [--milliseconds 30] [--viewers 40] [--rounds 300] ...
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack
from itertools import cycle
from pathlib import Path
from types import SimpleNamespace

import psutil

from tests.benchmarks.harness import ROOT, p95
from tests.benchmarks.page_viewers import page_viewers
from tests.benchmarks.tournaments import watched_round_robin
from tests.support.connected import enrol, run_kit
from tests.support.server import Arena
from tests.support.slow_network import FAR_ENDS, IN_A_NAMESPACE, slow_network
from tests.support.waiting import wait_for
from tests.support.webdriver import QUIET_BROWSER


def run(**options):
    """Takes the options of the command, and returns what it measured."""
    words = [f"--{name}={value}" for name, value in options.items()]
    command = [*IN_A_NAMESPACE, sys.executable, "-m", __spec__.name, "--inside", *words]
    environment = os.environ | {"ARENA_TEST_NO_FORKS": "1"}
    output = subprocess.check_output(command, cwd=ROOT, env=environment, timeout=3600)
    return SimpleNamespace(**json.loads(output.splitlines()[-1]))


def processor_seconds(processes):
    return sum(sum(process.cpu_times()[:2]) for process in processes)


def open_editor(stack, folder, server):
    """Joins with the editor's first program, in a browser of its own, and returns the player.

    Playwright then lets go of it, since a browser that is being driven reports every frame and timer.
    """
    from playwright.sync_api import sync_playwright

    from tests.features.joining import editing

    options = [
        "--headless",
        "--window-size=1280,800",
        "--remote-debugging-port=0",
        f"--user-data-dir={folder}",
    ]
    options += ["--no-first-run", *QUIET_BROWSER, *["--no-sandbox"] * (os.geteuid() == 0)]
    process = stack.enter_context(subprocess.Popen(["chromium", *options], stderr=subprocess.DEVNULL))
    stack.callback(process.terminate)
    port_file = folder / "DevToolsActivePort"
    port = wait_for(lambda: port_file.exists() and port_file.read_text().split())[0]
    with sync_playwright() as playwright:
        [page] = playwright.chromium.connect_over_cdp(f"http://127.0.0.1:{port}").contexts[0].pages
        return editing.open_editor(page, server, "dynamite", language="javascript")


def connect_bots(arena, stack, folder, count, languages):
    """Each on an address of its own. Returns their players."""
    kinds = [language for _, language in zip(range(count), cycle(languages))]
    bots = iter(enrol(arena, "dynamite", *(f"{it} {n}" for n, it in enumerate(kinds) if it != "editor")))
    players, programs = [], []
    for language, address in zip(kinds, FAR_ENDS, strict=False):
        server = SimpleNamespace(url=f"http://{address}:{arena.port}")
        if language == "editor":
            players.append(open_editor(stack, folder / address, server))
        else:
            bot = next(bots)
            kit = run_kit(folder / bot.name, "dynamite", language, arena=server, token=bot.token)
            programs.append(stack.enter_context(kit))
            players.append(bot.player)
    for program in programs:
        program.says("Connected as")
    wait_for(lambda: sum(it["online"] for it in arena.get("/api/bots") if it["player"] in players) == count)
    return players


def play_gauntlet(arena, player, settings):
    began = time.perf_counter()
    number = arena.post("/api/gauntlets", {"game": "dynamite", "player": player, "settings": settings})["id"]
    while arena.get(f"/api/gauntlets/{number}")["status"] == "running":
        time.sleep(0.5)
    return {"seconds": time.perf_counter() - began, "matches": arena.get("/api/matches?per_page=1000")}


def measure(options):
    given = {"max_rounds": options.rounds, "clock": options.clock}
    settings = {key: value for key, value in given.items() if value}
    with ExitStack() as stack:
        stack.enter_context(slow_network(options.milliseconds / 1000, options.jitter, options.loss))
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        arena = stack.enter_context(Arena(folder / "home", ARENA_HOSTS=",".join(FAR_ENDS)))
        arena.start(host="0.0.0.0")
        players = connect_bots(arena, stack, folder, options.kits, options.languages.split(","))
        web, workers = [psutil.Process(arena.process.pid)], arena.workers()
        others = set(psutil.Process().children(recursive=True)) - {*web, *workers} | {psutil.Process()}
        groups = {"web": web, "workers": workers, "others": others}
        before = {name: processor_seconds(group) for name, group in groups.items()}
        with page_viewers(arena, options.viewers) as page_seconds:
            if options.kits == 1:
                record = play_gauntlet(arena, players[0], settings)
            else:
                record = watched_round_robin(arena, "dynamite", players, settings, allow_faults=True)
        spent = {name: processor_seconds(group) - before[name] for name, group in groups.items()}
        assert "Traceback" not in arena.output, arena.output
    matches = record["matches"]
    assert all(match["status"] == "finished" for match in matches)
    rounds = [match["rounds_played"] for match in matches]
    return {
        "seconds": record["seconds"],
        "matches": len(matches),
        "rounds": sum(rounds),
        "round_trip_seconds": (max(rounds) + 1) * options.milliseconds / 1000,
        "faults": sum(seat["faults"] + seat["forfeited"] for match in matches for seat in match["players"]),
        "page_milliseconds": {
            page: round(1000 * p95(it)) for page, it in page_seconds.items() if len(it) > 1
        },
        "load": os.getloadavg()[0],
        "microseconds": {name: round(1e6 * seconds / sum(rounds), 1) for name, seconds in spent.items()},
    }


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--kits", type=int, default=30, help="one kit plays a gauntlet, and more a round robin"
    )
    parser.add_argument("--languages", default="python", help="kits or `editor`, with commas, taken in turn")
    parser.add_argument("--milliseconds", type=float, default=30, help="of a round trip")
    parser.add_argument("--jitter", type=float, default=0, help="as a fraction")
    parser.add_argument("--loss", type=float, default=0, help="as a fraction of the packets")
    parser.add_argument("--viewers", type=int, default=0)
    parser.add_argument("--rounds", type=int, default=0, help="the most in a match; by default the game's")
    parser.add_argument("--clock", type=float, default=0, help="in seconds; by default the game's")
    parser.add_argument("--inside", action="store_true", help=argparse.SUPPRESS)
    chosen = vars(parser.parse_args())
    print(json.dumps(measure(SimpleNamespace(**chosen)) if chosen.pop("inside") else vars(run(**chosen))))
