"""A scan of a /24 on loopback, with five players, one that takes 2 s, and silence at every other address."""

import contextlib
import time
from concurrent.futures import ThreadPoolExecutor

import requests

from arena.calls.loop import allow_many_sockets
from tests.benchmarks.harness import Figure, fresh_arena, seconds_for
from tests.support.bots import SocketBot, firewalled, plays, stand_in_lan
from tests.support.waiting import wait_for

PROMPT = (2, 77, 130, 201, 254)
SLOW = 100


def blocking_scan(hosts):
    """Asks every address at once, and has its list when the last has answered or timed out."""

    def ping(host):
        with contextlib.suppress(requests.RequestException), requests.Session() as session:
            session.trust_env = False
            session.get(f"http://{host}:6001/ping", timeout=3)

    with ThreadPoolExecutor(len(hosts)) as pool:
        list(pool.map(ping, hosts))


def seconds_until_listed(arena, viewer, count, began):
    """As a page does, it reads the roster whenever the feed says that it changed."""
    while sum(bot["kind"] == "http" for bot in arena.get("/api/bots")) < count:
        viewer.recv(10)
    return time.perf_counter() - began


def measure():
    allow_many_sockets()
    lan = stand_in_lan()
    hosts = {number: f"{lan}.{number}" for number in range(1, 255)}
    with fresh_arena(ARENA_SCAN=f"{lan}.0/24") as arena, contextlib.ExitStack() as stack:
        wait_for(lambda: arena.get("/api/scan")["status"] == "done")
        for number, host in hosts.items():
            player = plays("attrition", 1, name=host, delay=2 * (number == SLOW))
            there = number in (*PROMPT, SLOW)
            stack.enter_context(SocketBot(player, host, 6001) if there else firewalled(host, 6001))
        blocked = seconds_for(blocking_scan, hosts.values())
        viewer = stack.enter_context(arena.socket("/ws/bots"))
        token = arena.token
        time.sleep(0.5)
        began = time.perf_counter()
        arena.request("POST", "/api/scan", token=token).raise_for_status()
        shown = seconds_until_listed(arena, viewer, len(PROMPT), began)
        yield Figure("all five are shown after", shown, "s", at_most=0.3)
        yield Figure("the same", shown, "s", ("a scan that blocks the page", blocked))
        slow = seconds_until_listed(arena, viewer, len(PROMPT) + 1, began)
        yield Figure("the slow one is shown after", slow, "s", at_most=3)
