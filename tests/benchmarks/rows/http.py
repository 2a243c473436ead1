"""Matches between two HTTP bots, from the request that starts one to the last frame that a viewer gets."""

import json
import os
import sys
import time
from functools import partial
from pathlib import Path
from statistics import median
from unittest import mock

import pycurl
import requests

from games.builtin.dynamite.rules import MOVES
from tests.benchmarks.harness import Figure, fresh_arena, run_peer
from tests.support.bots import bot_process, node_bot
from tests.support.bots.processes import HERE

PLAIN = "a plain requests.Session loop"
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


def with_requests(urls, rounds, *, tuned=False):
    """Rounds a second of the plain loop, which has no rules and stores nothing."""
    with requests.Session() as session:
        # By default it searches the environment for proxies on every call.
        session.trust_env = not tuned
        began = time.perf_counter()
        for url in urls:
            session.post(f"{url}/start", json=START)
        for _ in range(rounds):
            moves = [session.get(f"{url}/move").json() for url in urls]
            for url, move in zip(urls, reversed(moves), strict=True):
                session.post(f"{url}/move", json={"opponentLastMove": move})
        return rounds / (time.perf_counter() - began)


def with_libcurl(urls, rounds):
    """Rounds a second of a bare multi loop, which has no rules and stores nothing either."""
    multi, curls = pycurl.CurlMulti(), [pycurl.Curl() for _ in urls]
    for curl, url in zip(curls, urls, strict=True):
        curl.setopt(pycurl.URL, f"{url}/move")
        curl.setopt(pycurl.WRITEFUNCTION, len)
    began = time.perf_counter()
    for option in [(pycurl.HTTPGET, True), (pycurl.POSTFIELDS, '{"opponentLastMove": "ROCK"}')] * rounds:
        for curl in curls:
            curl.setopt(*option)
            multi.add_handle(curl)
        while multi.perform()[1]:
            multi.select(1)
        for curl in curls:
            assert curl.getinfo(pycurl.RESPONSE_CODE) == 200
            multi.remove_handle(curl)
    return rounds / (time.perf_counter() - began)


def taking_turns(turns, *runs):
    """The median of each. They take turns, so that all meet the same load on the machine."""
    results = [[run() for run in runs] for _ in range(turns)]
    return map(median, zip(*results, strict=True))


def measure():
    # As on a machine with no proxy. Setting `no_proxy` would spare requests work that it does by default.
    direct = {name: value for name, value in os.environ.items() if not name.lower().endswith("_proxy")}
    with mock.patch.dict(os.environ, direct, clear=True), fresh_arena() as arena:
        with node_bot(*MOVES) as first, node_bot(*THREE) as second:
            ours, plain, tuned, bare = taking_turns(
                9,
                partial(in_the_arena, arena, "dynamite", [first, second]),
                partial(with_requests, [first, second], 300),
                partial(with_requests, [first, second], 300, tuned=True),
                partial(with_libcurl, [first, second], 1500),
            )
        yield Figure("Dynamite, two keep-alive Node bots", ours, "rounds/s", (PLAIN, plain), at_least=10)
        yield Figure("the same", ours, "rounds/s", ("that loop with trust_env off", tuned))
        yield Figure("the same", ours, "rounds/s", ("a bare libcurl multi loop", bare))

        for server, command in {
            "WEBrick": ("ruby", HERE / "split_writes.rb"),
            "http.server": (sys.executable, HERE / "split_writes.py"),
        }.items():
            with bot_process(*command, "ROCK") as first, bot_process(*command, "PAPER") as second:
                ours, plain = taking_turns(
                    3,
                    partial(in_the_arena, arena, "dynamite", [first, second]),
                    partial(with_requests, [first, second], 15),
                )
            work = f"Dynamite, two {server} bots that write headers and body apart"
            yield Figure(work, ours, "rounds/s", (PLAIN, plain), at_least=30)

        with node_bot(*THREE) as first, node_bot(*reversed(THREE)) as second:
            theirs = median(run_peer(Path(__file__).parents[1] / "kaggle_rps.py", first, second))
            ours = median(in_the_arena(arena, "rps", [first, second]) for _ in range(7))
            yield Figure("rps, two Node bots", ours, "rounds/s", ("kaggle-environments", theirs), at_least=10)
