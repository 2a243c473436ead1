import random
import sqlite3
import time
from contextlib import ExitStack, closing

import psutil
import pytest

from arena.core.matches.leases import LEASE_SECONDS
from tests.crashes.bad_day import rehearse
from tests.crashes.harness import kill, survive_kills
from tests.support.bots import MISBEHAVIOURS, SocketBot, on_moves
from tests.support.clock import asleep, moving_clock
from tests.support.connected import SocketClient, enrol, start_match
from tests.support.server import Arena
from tests.support.tournaments import ScriptedBot, results, round_robin
from tests.support.waiting import wait_for

LEASES = "from arena.core.matches.models import Lease; print(*Lease.objects.values_list('pk', flat=True))"


@pytest.fixture
def bots():
    with ExitStack() as stack:
        yield [stack.enter_context(ScriptedBot(number)) for number in range(4)]


def under_way(bots):
    calls = len(bots[0].requests)
    wait_for(lambda: len(bots[0].requests) > calls + 5)


def test_kills_change_no_result(arena):
    survive_kills(arena.start(), ["worker", "both", "server", "worker"], random.Random(1))


def test_a_bad_day_in_small_ends_as_a_good_one(tmp_path):
    rehearse(tmp_path, bots=6, outage_seconds=7)


def test_a_stepped_war_goes_on_from_its_battle_after_everything_is_killed(arena):
    war = {"game": "attrition", "players": ["house:one-soldier"] * 2, "stepped": True}
    path = f"/api/matches/{arena.start().post('/api/matches', war)['id']}"
    arena.post(f"{path}/step", {"after": 0, "rounds": 5})
    wait_for(lambda: arena.get(path)["rounds_played"] == 5)
    kill(arena, "both", random.Random(1))
    arena.post(f"{path}/step", {"after": 5})
    wait_for(lambda: arena.get(path)["rounds_played"] == 6)
    assert [player["score"] for player in arena.get(path)["players"]] == [94, 94]


@pytest.mark.parametrize("how", ["stopped", "killed"])
def test_a_connected_bots_match_goes_on_from_its_last_stored_round(arena, how):
    [bot] = enrol(arena.start(), "dynamite", "ada")
    with SocketClient(arena, bot.token) as client:
        path = start_match(arena, "dynamite", bot.player, "house:rock", points_to_win=8, deadline=60)
        turn = client.first_turn()
        for _ in range(5):
            client.answer(turn, "PAPER")
            turn = client.until("turn")
        if how == "stopped":
            arena.stop()
            arena.start()
        else:
            wait_for(lambda: arena.get(path)["rounds_played"] == 5)
            kill(arena, "both", random.Random(1))
    with SocketClient(arena, bot.token, after=turn["id"]) as client:
        client.answer(client.until("start"))
        assert [client.expect("result")["scores"] for _ in range(5)] == [[won, 0] for won in range(1, 6)]
        turn = client.expect("turn")
        assert turn["round"] == 6
        client.answer(turn, "DYNAMITE")
        client.play("DYNAMITE")
    match = arena.until_ended(path)
    assert [played["moves"][0] for played in match["rounds"]] == ["PAPER"] * 5 + ["DYNAMITE"] * 3
    assert (match["attempt"], match["players"][0]["faults"]) == (0, 0)


def test_a_laptop_that_sleeps_past_its_leases_charges_no_bot(tmp_path, bots):
    players = [bot.player for bot in bots]
    with Arena(tmp_path / "home", **moving_clock(tmp_path)).start() as arena:
        expected = results(arena.until_ended(round_robin(arena, players)))
        leases = arena.python(LEASES).split()
        path = round_robin(arena, players)
        under_way(bots)
        with asleep(arena, LEASE_SECONDS + 1):
            pass
        assert results(arena.until_ended(path)) == expected
        wait_for(lambda: set(leases).isdisjoint(arena.python(LEASES).split()))
    assert leases and not any(bot.breaches for bot in bots)


def test_a_starved_arena_charges_no_honest_bot(arena, bots):
    players = [bot.player for bot in bots]
    expected = results(arena.start().until_ended(round_robin(arena, players)))
    hogs = [f"hog {number}=house:champion" for number in range(4)]
    round_robin(arena, hogs, points_to_win=50_000, max_rounds=100_000)
    path = round_robin(arena, players, deadline=0.5)
    for _ in range(2):
        under_way(bots)
        # The worst that a busy processor can do: no time at all, for longer than the deadline.
        for worker in (workers := arena.workers()):
            worker.suspend()
        time.sleep(0.8)
        for worker in workers:
            worker.resume()
    assert results(arena.until_ended(path)) == expected


def test_hostile_bots_change_no_match_among_the_others(arena):
    kinds = [
        "never answers",
        "drips bytes",
        "endless body",
        "endless headers",
        "compression bomb",
        "two replies",
        "reset mid-reply",
    ]
    with ExitStack() as stack:
        honest = [stack.enter_context(ScriptedBot(number, delay=0)).player for number in range(len(kinds))]
        hostile = [
            f"{name}={stack.enter_context(SocketBot(on_moves(MISBEHAVIOURS[name][0]), f'127.0.0.{100 + number}')).url}"
            for number, name in enumerate(kinds)
        ]
        short = {"max_rounds": 6, "deadline": 0.5}
        _, _, alone = results(arena.start().until_ended(round_robin(arena, honest, max_rounds=6)))
        mixed = arena.until_ended(round_robin(arena, honest + hostile, **short))
    status, _, matches = results(mixed)
    assert status == "finished"
    assert [match for match in matches if all(name.startswith("bot ") for name, *_ in match[0])] == alone
    assert all(faults for players, _ in matches for name, _, _, faults in players if name in MISBEHAVIOURS)
    assert max(worker.memory_info().rss for worker in arena.workers()) < 150e6


@pytest.mark.skipif(
    not hasattr(psutil.Process, "rlimit"), reason="Only Linux can limit a running process's files"
)
def test_a_full_disk_gives_a_clear_error_and_damages_nothing(tmp_path, bots):
    def limit_files_to(size):
        for process in (psutil.Process(arena.process.pid), *arena.workers()):
            process.rlimit(psutil.RLIMIT_FSIZE, (size, psutil.RLIM_INFINITY))

    players = [bot.player for bot in bots]
    with Arena(tmp_path / "home", DATABASE_URL="").start() as arena:
        expected = results(arena.until_ended(round_robin(arena, players)))
        path = round_robin(arena, players)
        under_way(bots)
        # Room for the log, and for no page of the database.
        limit_files_to(4000)
        refused = arena.request(
            "POST", "/api/matches", {"game": "rpsls", "players": ["house:random"] * 2}, arena.token
        )
        wait_for(lambda: "Free some space" in arena.output)
        limit_files_to(psutil.RLIM_INFINITY)
        assert refused.status_code == 503 and "disk is full" in refused.json()["detail"]
        assert results(arena.until_ended(path)) == expected
    with closing(sqlite3.connect(arena.home / "arena.sqlite3")) as database:
        assert database.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
