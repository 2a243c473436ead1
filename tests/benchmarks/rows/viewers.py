"""1,000 viewers of one match while a tournament runs."""

import functools
import json
import resource
import socket
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from urllib.parse import urlsplit

import requests

from tests.benchmarks.harness import ROOT, Figure, fresh_arena, p95, seconds_for
from tests.benchmarks.viewer_crowd import Audience
from tests.support.bots import SocketBot, node_bot, plays, unused_url
from tests.support.server import SCRIPTS
from tests.support.tournaments import round_robin
from tests.support.waiting import wait_for

VIEWERS = 1000
SECONDS = 15


def page_times(urls):
    with requests.Session() as session:
        session.trust_env = False
        times, until = [], time.time() + SECONDS
        while time.time() < until:
            times.append(seconds_for(lambda: session.get(urls[len(times) % len(urls)]).raise_for_status()))
            time.sleep(0.1)
    return times


def lag_and_pages(audience, urls, born):
    """The p95 of each in milliseconds, and the updates that each viewer got in a second."""
    born = functools.cache(born)
    for _ in audience.watch(1):
        pass
    with ThreadPoolExecutor() as thread:
        pages = thread.submit(page_times, urls)
        lags = [came - born(message) for came, message in audience.watch(SECONDS)]
    return 1000 * p95(lags), 1000 * p95(pages.result()), len(lags) / VIEWERS / SECONDS


def plain_group():
    url = unused_url()
    port = urlsplit(url).port
    command = [SCRIPTS / "daphne", "-v0", "-e", f"tcp:{port}:interface=127.0.0.1:backlog=1024"]
    with subprocess.Popen([*command, "tests.benchmarks.plain_group:application"], cwd=ROOT) as server:
        try:
            wait_for(lambda: socket.socket().connect_ex(("127.0.0.1", port)) == 0)
            with closing(Audience(port, "/", VIEWERS)) as audience:
                audience.sockets[0].sendall(b"\x81\x81\0\0\0\0x")
                return lag_and_pages(audience, [url], lambda message: json.loads(message)["sent"])
        finally:
            server.kill()


def measure():
    _, most_files = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (min(most_files, 8192), most_files))
    plain_lag, plain_pages, plain_rate = plain_group()
    moved_at = []
    with fresh_arena() as arena, ExitStack() as stack:
        bots = [stack.enter_context(node_bot("ROCK", "PAPER", "SCISSORS", delay_ms=20)) for _ in range(16)]
        tournament = round_robin(arena, bots, points_to_win=1000, max_rounds=60)
        star = stack.enter_context(
            SocketBot(plays("dynamite", lambda _: moved_at.append(time.time()) or "PAPER"))
        )
        match = arena.post(
            "/api/matches", {"game": "dynamite", "players": [star.url, "house:rock"], "pace": 8}
        )
        page = f"/matches/{match['id']}"
        audience = stack.enter_context(closing(Audience(arena.port, f"/ws{page}", VIEWERS)))
        urls = [arena.url + path for path in ("/", page, tournament.removeprefix("/api"), "/matches")]
        # Lag counts from the bot's move.
        lag, pages, rate = lag_and_pages(
            audience, urls, lambda message: moved_at[json.loads(message)["rounds_played"] - 1]
        )
        assert arena.get(tournament)["status"] == "running"
        arena.post(f"/api{page}/pace", {"pace": None})
        for _ in audience.watch(6):
            pass
        final = sum(json.loads(message)["status"] == "finished" for message in audience.latest.values())
    yield Figure("lag p95", lag, "ms", at_most=200)
    yield Figure("the same", lag, "ms", ("a plain Channels group", plain_lag))
    yield Figure("pages p95", pages, "ms", at_most=100)
    yield Figure("the same", pages, "ms", ("a plain Channels group", plain_pages))
    yield Figure("updates to each viewer", rate, "a second", ("a plain Channels group", plain_rate))
    yield Figure("got the final state", final, "viewers", at_least=VIEWERS)
