"""A scan of a /24 on loopback, with five players, one that takes 2 s, and silence at every other address."""

import contextlib
import shutil
from concurrent.futures import ThreadPoolExecutor

import requests
from playwright.sync_api import sync_playwright

from arena.base.calls.loop import allow_many_sockets
from tests.benchmarks.harness import Figure, fresh_arena, seconds_for
from tests.support.bots import SocketBot, firewalled, plays, stand_in_lan
from tests.support.waiting import wait_for

PROMPT = (2, 77, 130, 201, 254)
SLOW = 100

# The seconds until each group of names is in the list of players.
RESET = """async (groups) => {
  const [began, times] = [performance.now(), []];
  const listed = (name) => document.getElementById("roster").textContent.includes(name);
  document.querySelector("[data-reset]").click();
  for (const names of groups) {
    while (!names.every(listed) && performance.now() - began < 20000) await new Promise(requestAnimationFrame);
    times.push((performance.now() - began) / 1000);
  }
  return times;
}"""


def blocking_scan(hosts):
    """Asks every address at once, and has its list when the last has answered or timed out."""

    def ping(host):
        with contextlib.suppress(requests.RequestException), requests.Session() as session:
            session.trust_env = False
            session.get(f"http://{host}:6001/ping", timeout=3)

    with ThreadPoolExecutor(len(hosts)) as pool:
        list(pool.map(ping, hosts))


def measure():
    allow_many_sockets()
    lan = stand_in_lan()
    hosts = {number: f"{lan}.{number}" for number in range(1, 255)}
    with fresh_arena(ARENA_SCAN=f"{lan}.0/24") as arena, contextlib.ExitStack() as stack:
        wait_for(lambda: arena.get("/api/scan")["status"] == "done")
        for number, host in hosts.items():
            player = plays("attrition", 1, name=f"player-{number}-", delay=2 * (number == SLOW))
            there = number in (*PROMPT, SLOW)
            stack.enter_context(SocketBot(player, host, 6001) if there else firewalled(host, 6001))
        blocked = seconds_for(blocking_scan, hosts.values())
        with sync_playwright() as playwright:
            page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
            page.goto(arena.url, wait_until="networkidle")
            # A page that has just loaded holds its next refresh back, for up to 4 s on a busy machine.
            page.wait_for_timeout(4500)
            shown, slow = page.evaluate(
                RESET, [[f"player-{n}-" for n in group] for group in (PROMPT, [SLOW])]
            )
        yield Figure("from a click on Reset to all five on the page", shown, "s", at_most=0.3)
        yield Figure("the same", shown, "s", ("a scan that blocks the page", blocked))
        yield Figure("to the slow one on the page", slow, "s", at_most=3)
