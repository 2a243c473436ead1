"""Tournaments among downloaded kits on laptops 30 ms away, while the network or the arena's machine fails.

The deadline is 2 s, so that 5 s without a network is enough for two faults.
`ARENA_TEST_REAL_TIME=1` plays the same with the default deadline and outages of 20 to 40 s.
"""

import os
import sys
import time
from contextlib import contextmanager
from types import SimpleNamespace

import pytest
import requests

from arena.core.matches.leases import LEASE_SECONDS
from tests.support.bots import SocketBot, plays
from tests.support.clock import asleep, moving_clock
from tests.support.connected import run_kit
from tests.support.server import Arena
from tests.support.waiting import wait_for

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="Only Linux has network namespaces")

REAL_TIME = bool(os.environ.get("ARENA_TEST_REAL_TIME"))
DEADLINE, OUTAGE, SLEEP = (5, 30, 40) if REAL_TIME else (2, 5, LEASE_SECONDS + 1)
ROUNDS = 100


class Room:
    def __init__(self, wifi, folder, **variables):
        self.wifi, self.laptops, self._folder, self.servers = wifi, wifi.laptops, folder, []
        self.arena = wifi.enter_context(Arena(folder / "home", DATABASE_URL="", **variables))
        self.arena.start(host="0.0.0.0")

    def kits(self, *placed):
        """Each is a laptop's number and a kit. They register from there, as their authors would."""
        site = SimpleNamespace(url=f"http://{self.wifi.host.address}:{self.arena.port}")
        players = []
        for number, (laptop, kit) in enumerate(placed):
            with self.laptops[laptop].at_its_keyboard(), requests.Session() as author:
                author.trust_env = False
                body = {"name": f"kit {number}", "game": "dynamite", "kind": "socket"}
                bot = author.post(f"{site.url}/api/bots", json=body).json()
                program = run_kit(self._folder / str(number), "dynamite", kit, arena=site, token=bot["token"])
                self.wifi.enter_context(program)
            players.append(bot["player"])
        wait_for(
            lambda: (
                sum(bot["online"] and bot["kind"] == "socket" for bot in self.arena.get("/api/bots"))
                == len(placed)
            )
        )
        return players

    def listening(self, laptop):
        machine = self.laptops[laptop]
        with machine.at_its_keyboard():
            server = self.wifi.enter_context(SocketBot(plays("dynamite", "ROCK"), machine.address))
        self.servers.append(server)
        body = {"url": server.url, "game": "dynamite", "name": f"listener {laptop}"}
        return self.arena.post("/api/bots/by-url", body)[0]["player"]

    def start(self, players):
        """A round robin. It returns once some rounds are stored."""
        body = {
            "game": "dynamite",
            "players": players,
            "settings": {"max_rounds": ROUNDS, "deadline": DEADLINE},
        }
        self.id = self.arena.post("/api/tournaments", body)["id"]
        wait_for(lambda: any(match["rounds_played"] for match in self.matches()))

    def matches(self):
        return self.arena.get(f"/api/tournaments/{self.id}")["matches"]

    def finish(self):
        return self.arena.until_ended(f"/api/tournaments/{self.id}", 240)["matches"]

    def control_page(self):
        with requests.Session() as organiser:
            organiser.trust_env = False
            organiser.get(self.arena.login_link())
            return organiser.get(f"{self.arena.url}/admin/tournaments/tournament/{self.id}/change/").text

    @contextmanager
    def cut_off(self, machine, seconds=OUTAGE):
        machine.connected, until = False, time.monotonic() + seconds
        yield
        time.sleep(max(until - time.monotonic(), 0))
        machine.connected = True


@pytest.fixture
def wifi():
    from tests.support.wifi import Wifi

    with Wifi(laptops=3) as wifi:
        yield wifi


@pytest.fixture
def room(wifi, tmp_path):
    return Room(wifi, tmp_path)


def charges(matches):
    return {
        (player["name"], "forfeit" if player["forfeited"] else "fault")
        for match in matches
        for player in match["players"]
        if player["faults"] or player["forfeited"]
    }


def assert_played_through(matches):
    assert not charges(matches)
    assert {(match["rounds_played"], match["attempt"]) for match in matches} == {(ROUNDS, 0)}


def test_a_final_waits_while_the_link_is_down_and_the_control_page_says_so(room):
    room.start(room.kits((0, "python"), (1, "javascript")))
    with room.cut_off(room.wifi.host):
        wait_for(lambda: "Waiting for kit 0 and kit 1 to come back" in room.control_page())
    assert_played_through(room.finish())


def test_an_outage_that_ends_at_the_deadline_costs_no_move(room):
    room.start(room.kits((0, "python"), (1, "python")))
    with room.cut_off(room.wifi.host, seconds=DEADLINE + 1.5):
        pass
    assert_played_through(room.finish())


def test_many_kits_behind_one_address_and_a_house_bot_outlast_an_outage(room):
    room.start([*room.kits(*[(0, "python")] * (8 if REAL_TIME else 4)), "house:random"])
    with room.cut_off(room.laptops[0]):
        pass
    assert_played_through(room.finish())


def test_play_goes_on_after_the_arena_has_slept_and_its_address_returns_late(wifi, tmp_path):
    room = Room(wifi, tmp_path, **moving_clock(tmp_path))
    room.start([*room.kits((0, "python"), (1, "python")), "house:random"])
    with asleep(room.arena, SLEEP, really=REAL_TIME):
        room.wifi.host.lose_address()
    time.sleep(8 if REAL_TIME else OUTAGE)
    room.wifi.host.get_address()
    assert_played_through(room.finish())


def test_a_call_to_a_listening_bot_outlasts_an_outage(room):
    room.start([*room.kits((0, "python")), room.listening(1)])
    with room.cut_off(room.wifi.host):
        pass
    assert_played_through(room.finish())


def test_a_match_starts_again_if_an_outage_destroys_a_call_and_its_board_says_so(room):
    room.start([room.listening(0), room.listening(1)])
    with room.cut_off(room.wifi.host):
        time.sleep(DEADLINE)
        for server in room.servers:
            server.drop_connections()
    [match] = room.finish()
    assert not charges([match]) and (match["rounds_played"], match["attempt"]) == (ROUNDS, 1)
    with room.arena.socket(f"/ws/matches/{match['id']}") as board:
        assert "started again" in board.recv()


@pytest.mark.parametrize(
    ("silent", "opponent"), [("kit 0", "a listening bot"), ("kit 0", "a house bot"), ("listener 0", "a kit")]
)
def test_one_bot_cannot_escape_by_going_silent(room, silent, opponent):
    kits = room.kits(*[(0, "python")] * (silent == "kit 0"), (1, "python"))
    others = {"a kit": kits[-1], "a house bot": "house:random"}
    room.start(
        [kits[0] if silent == "kit 0" else room.listening(0), others.get(opponent) or room.listening(2)]
    )
    room.laptops[0].connected = False
    [match] = room.finish()
    assert charges([match]) == {(silent, "forfeit")} and match["attempt"] == 0 < match["rounds_played"]
