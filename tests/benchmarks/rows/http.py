"""Matches between two HTTP bots, from the request that starts one to the last frame that a viewer gets."""

import json
import sys
import time
from pathlib import Path
from statistics import median

import requests

from games.dynamite.rules import MOVES
from tests.benchmarks.harness import Figure, fresh_arena, run_peer
from tests.support.bots import bot_process, node_bot
from tests.support.bots.processes import HERE

THREE = ("ROCK", "PAPER", "SCISSORS")
START = {"opponentName": "other", "pointsToWin": 1000, "maxRounds": 2000, "dynamiteCount": 100}


def in_the_arena(arena, game, urls):
    """Rounds a second of one whole match, with every round stored and a viewer following."""
    arena.token  # noqa: B018 - fetched by a command the first time
    began = time.perf_counter()
    match = arena.post("/api/matches", {"game": game, "players": urls})
    with arena.socket(f"/ws/matches/{match['id']}") as viewer:
        while json.loads(viewer.recv(120))["status"] not in ("finished", "void"):
            pass
        seconds = time.perf_counter() - began
    record = arena.get(f"/api/matches/{match['id']}?rounds=true")
    assert record["status"] == "finished" and not any(player["faults"] for player in record["players"]), (
        record
    )
    return len(record["rounds"]) / seconds


def with_requests(urls, rounds):
    """Rounds a second of the plain loop, which has no rules and stores nothing."""
    with requests.Session() as session:
        session.trust_env = False
        began = time.perf_counter()
        for url in urls:
            session.post(f"{url}/start", json=START)
        for _ in range(rounds):
            moves = [session.get(f"{url}/move").json() for url in urls]
            for url, move in zip(urls, reversed(moves), strict=True):
                session.post(f"{url}/move", json={"opponentLastMove": move})
        return rounds / (time.perf_counter() - began)


def beside_requests(work, arena, urls, *, turns, rounds, at_least):
    """The two take turns, so that both meet the same load on the machine."""
    pairs = [(in_the_arena(arena, "dynamite", urls), with_requests(urls, rounds)) for _ in range(turns)]
    ours, theirs = map(median, zip(*pairs, strict=True))
    return Figure(work, ours, "rounds/s", ("a requests.Session loop", theirs), at_least=at_least)


def measure():
    with fresh_arena() as arena:
        with node_bot(*MOVES) as first, node_bot(*THREE) as second:
            work = "Dynamite, two keep-alive Node bots"
            yield beside_requests(work, arena, [first, second], turns=7, rounds=500, at_least=10)

        for server, command in {
            "WEBrick": ("ruby", HERE / "split_writes.rb"),
            "http.server": (sys.executable, HERE / "split_writes.py"),
        }.items():
            with bot_process(*command, "ROCK") as first, bot_process(*command, "PAPER") as second:
                work = f"Dynamite, two {server} bots that write headers and body apart"
                yield beside_requests(work, arena, [first, second], turns=3, rounds=15, at_least=30)

        with node_bot(*THREE) as first, node_bot(*reversed(THREE)) as second:
            theirs = median(run_peer(Path(__file__).parents[1] / "kaggle_rps.py", first, second))
            ours = median(in_the_arena(arena, "rps", [first, second]) for _ in range(7))
            yield Figure("rps, two Node bots", ours, "rounds/s", ("kaggle-environments", theirs), at_least=10)
