"""Rehearses a bad day, and compares its standings with those of an undisturbed run.

    python -m tests.crashes.bad_day

Of thirty bots, twenty listen and answer in 20 ms, with jitter, and ten are kits that connect out. Some restart during
practice, a guest hogs one of each kind, and in the scored tournament the Wi-Fi fails for 20 seconds.
It needs root, to give the laptops a network of their own.
"""

import random
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path
from urllib.parse import urlsplit

import requests

from games.builtin.dynamite.rules import MOVES
from tests.support.bots import node_bot
from tests.support.server import Arena
from tests.support.tournaments import SETTINGS, results, round_robin, scripted_kits
from tests.support.waiting import wait_for
from tests.support.wifi import Wifi


class Laptop:
    """A deterministic bot on another machine."""

    def __init__(self, number, machine):
        self.name, self._machine, self._port = f"bot {number}", machine, 0
        self._moves = random.Random(number).choices(MOVES, k=7)
        self._running = ExitStack()

    def start(self):
        bot = node_bot(*self._moves, delay_ms=20, jitter_ms=10, host=self._machine.address, port=self._port)
        with self._machine.at_its_keyboard():
            self.url = self._running.enter_context(bot)
        self._port = urlsplit(self.url).port

    def stop(self):
        self._running.close()


def hog_as_a_guest(arena, player):
    with requests.Session() as guest:
        guest.trust_env = False
        guest.get(arena.url)
        body = {"game": "dynamite", "players": [player, "house:rock"], "pace": 0.5}
        response = guest.post(
            f"{arena.url}/api/matches", json=body, headers={"X-CSRFToken": guest.cookies["arena_csrf"]}
        )
    response.raise_for_status()
    path = f"/api/matches/{response.json()['id']}"
    wait_for(lambda: arena.get(path)["status"] == "running")
    return path


def finished(arena, path):
    return sum(match["status"] == "finished" for match in arena.get(path)["matches"])


def rehearse(folder, bots=30, outage_seconds=20, say=print):
    with Wifi(laptops=bots - bots // 3, round_trip=0.004) as stack:
        arena = stack.enter_context(Arena(folder / "home", DATABASE_URL="")).start()
        laptops = [Laptop(number, machine) for number, machine in enumerate(stack.laptops)]
        players = []
        for laptop in laptops:
            stack.callback(laptop.stop)
            laptop.start()
            [bot] = arena.post(
                "/api/bots/by-url", {"url": laptop.url, "game": "dynamite", "name": laptop.name}
            )
            players.append(bot["player"])
        kits = scripted_kits(arena, stack, bots // 3)
        laptops += kits
        players += [kit.player for kit in kits]
        undisturbed = arena.until_ended(round_robin(arena, players), 600)
        say(f"Undisturbed: {len(undisturbed['matches'])} matches in {undisturbed['seconds']:.0f} s.")

        body = {"game": "dynamite", "players": players, "format": "ladder", "settings": SETTINGS}
        body["options"] = {"rate": 600}
        ladder = f"/api/tournaments/{arena.post('/api/tournaments', body)['id']}"
        for laptop in laptops[::3]:
            played = finished(arena, ladder)
            laptop.stop()
            wait_for(lambda: finished(arena, ladder) > played)  # noqa: B023
            laptop.start()
        arena.post(f"{ladder}/cancel")
        wait_for(lambda: all(bot["online"] for bot in arena.get("/api/bots")))
        say(f"Practice: {finished(arena, ladder)} matches, while {len(laptops[::3])} bots restarted.")

        hogging = hog_as_a_guest(arena, players[0])
        hog_as_a_guest(arena, players[-1])
        scored = round_robin(arena, players)
        wait_for(lambda: finished(arena, scored) >= bots // 2)
        stack.host.connected = False
        time.sleep(outage_seconds)
        stack.host.connected = True
        disturbed = arena.until_ended(scored, 600)
        assert arena.get(hogging)["status"] == "void"
    replayed = sum(bool(match["attempt"]) for match in disturbed["matches"])
    assert results(disturbed) == results(undisturbed)
    say(
        f"Scored: the guest gave way, {replayed} matches were replayed, and it took {disturbed['seconds']:.0f} s."
    )
    say("Every result and the standings equal those of the undisturbed run.")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        rehearse(Path(folder))
