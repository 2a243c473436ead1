"""A bot with a capacity, on both transports and with its matches spread over the server's workers."""

import json
import time
from collections import Counter, defaultdict

import pytest

from tests.support.connected import PollingClient, SocketClient, start_match
from tests.support.waiting import wait_for

TRANSPORTS = pytest.mark.parametrize("transport", [SocketClient, PollingClient])


def connected(server, bot, transport, capacity, **hello):
    client = transport(server, bot.token, capacity=capacity, **hello)
    client.expect("welcome")
    return client


def proven_quick(server, bot, transport, capacity):
    """A bot is sent several requests at once only when it has answered quickly."""
    client = connected(server, bot, transport, capacity)
    start_matches(server, bot, 1, points_to_win=100)
    client.play("PAPER")
    return client


def start_matches(server, bot, count, **settings):
    settings = {"points_to_win": 3, "deadline": 60} | settings
    return [start_match(server, "dynamite", bot.player, "house:rock", **settings) for _ in range(count)]


def first_turns(client, count):
    """It returns only if that many matches are open at once."""
    starts = [client.expect("start") for _ in range(count)]
    for start in starts:
        client.answer(start)
    return [client.expect("turn") for _ in starts]


def open_together(server, bot, client, count, **settings):
    """The paths and first turns of matches with little time.

    A busy machine takes seconds to start them, so they wait behind a request with a long deadline, at no cost.
    """
    (patient,) = start_matches(server, bot, 1)
    oldest = client.expect("start")
    paths = start_matches(server, bot, count, **settings)
    starts = [client.expect("start") for _ in paths]
    server.post(patient.partition("?")[0] + "/stop")
    client.expect("end")
    for start in (oldest, *starts):
        client.answer(start)
    return paths, [client.until("turn") for _ in paths]


def play_out(client, count, think=0):
    """Returns the rounds whose results it heard, by match, and the most matches that were open at once."""
    rounds, open_matches, most, ended = defaultdict(list), set(), 0, 0
    while ended < count:
        message = client.expect("start", "turn", "result", "end")
        open_matches.add(message["match"])
        most = max(most, len(open_matches))
        if message["type"] == "end":
            open_matches.remove(message["match"])
            ended += 1
        elif message["type"] == "result":
            rounds[message["match"]].append(message["round"])
        else:
            time.sleep(think * (message["type"] == "turn"))
            client.answer(message, "PAPER")
    return rounds, most


def outcomes(server, paths):
    players = [server.until_ended(path)["players"][0] for path in paths]
    return Counter((player["score"], player["faults"], player["forfeited"]) for player in players)


@TRANSPORTS
def test_all_matches_are_open_at_once_and_answers_may_come_together(server, new_bot, transport):
    bot = new_bot("dynamite")
    with proven_quick(server, bot, transport, 10) as client:
        paths = start_matches(server, bot, 8)
        moves = [{"type": "move", "id": turn["id"], "move": "PAPER"} for turn in first_turns(client, 8)]
        client.send_text("\r\n".join(map(json.dumps, moves)) + "\n")
        rounds, _ = play_out(client, 8)
    assert list(rounds.values()) == [[1, 2, 3]] * 8
    assert outcomes(server, paths) == {(3, 0, False): 8}


@TRANSPORTS
@pytest.mark.parametrize("capacity", [0, 501, "many", 2.5])
def test_a_capacity_out_of_range_is_refused_with_the_range(server, new_bot, transport, capacity):
    with transport(server, new_bot().token, capacity=capacity) as client:
        goodbye = client.expect("goodbye")
    assert goodbye["reason"] == "capacity" and "1 to 500" in goodbye["message"] and not goodbye["retry"]


def test_waiting_behind_other_turns_costs_neither_a_fault_nor_clock_time(server, new_bot):
    bot = new_bot("dynamite")
    with proven_quick(server, bot, SocketClient, 20) as client:
        paths, turns = open_together(server, bot, client, 14, points_to_win=1, deadline=3, clock=3)
        # Answering all fourteen takes longer than any one's deadline and clock.
        for turn in turns:
            time.sleep(0.3)
            client.answer(turn, "PAPER")
        assert outcomes(server, paths) == {(1, 0, False): 14}


def test_a_bot_cannot_think_for_free_by_holding_many_matches(server, new_bot):
    bot = new_bot("dynamite")
    with proven_quick(server, bot, SocketClient, 4) as client:
        paths, (slow, *quick) = open_together(server, bot, client, 3, points_to_win=2, clock=2)
        time.sleep(3)
        for turn in (slow, *quick):
            client.answer(turn, "PAPER")
        play_out(client, 3)
    forfeits = {it["id"]: it["players"][0]["forfeited"] for it in map(server.until_ended, paths)}
    assert [match for match, forfeited in forfeits.items() if forfeited] == [slow["match"]]


def test_a_bot_that_is_away_for_a_deadline_takes_one_fault_and_not_one_in_each_match(server, new_bot):
    bot = new_bot("dynamite")
    with proven_quick(server, bot, SocketClient, 10) as client:
        paths, _ = open_together(server, bot, client, 8, deadline=3)
    wait_for(lambda: any(server.get(path)["rounds_played"] for path in paths))
    with connected(server, bot, SocketClient, 10) as client:
        while not all(server.get(path)["status"] == "finished" for path in paths):
            client.send("ping")
            while (message := client.receive())["type"] != "pong":
                if message["type"] in ("start", "turn"):
                    client.answer(message, "PAPER")
    assert 1 <= sum(server.get(path)["players"][0]["faults"] for path in paths) <= 3


@TRANSPORTS
def test_a_restarted_bot_is_sent_every_match_again(server, new_bot, transport):
    bot = new_bot("dynamite")
    with proven_quick(server, bot, transport, 10) as client:
        paths = start_matches(server, bot, 5, points_to_win=400)
        for turn in first_turns(client, 5):
            client.answer(turn, "PAPER")
        waiting = 0
        while waiting < 5:
            if (turn := client.until("turn"))["round"] < 390:
                client.answer(turn, "PAPER")
            else:
                waiting += 1
    with connected(server, bot, transport, 10) as client:
        rounds, _ = play_out(client, 5)
    assert list(rounds.values()) == [list(range(1, 401))] * 5
    assert outcomes(server, paths) == {(400, 0, False): 5}


def test_a_bot_that_kept_its_state_is_sent_only_its_open_requests(server, new_bot):
    bot = new_bot("dynamite")
    with proven_quick(server, bot, SocketClient, 4) as client:
        paths = start_matches(server, bot, 4)
        ids = [turn["id"] for turn in first_turns(client, 4)]
    ended_long_ago = [f"{number:08x}.7" for number in range(400)]
    with connected(server, bot, SocketClient, 4, after=[*ids, None, *ended_long_ago]) as client:
        again = [client.expect("turn") for _ in ids]
        assert {turn["id"] for turn in again} == set(ids)
        for turn in again:
            client.answer(turn, "PAPER")
        play_out(client, 4)
    assert outcomes(server, paths) == {(3, 0, False): 4}


@TRANSPORTS
def test_a_bot_that_comes_back_with_no_capacity_plays_its_matches_one_by_one(server, new_bot, transport):
    bot = new_bot("dynamite")
    with proven_quick(server, bot, transport, 4) as client:
        paths = start_matches(server, bot, 4)
        first_turns(client, 4)
    with transport(server, bot.token) as client:
        client.expect("welcome")
        rounds, most_at_once = play_out(client, 4)
    assert most_at_once == 1 and list(rounds.values()) == [[1, 2, 3]] * 4
    assert outcomes(server, paths) == {(3, 0, False): 4}


def test_a_bot_is_told_of_a_match_that_ended_while_it_was_away(server, new_bot):
    bot = new_bot("dynamite")
    with connected(server, bot, SocketClient, 2) as client:
        (path,) = start_matches(server, bot, 1, points_to_win=1)
        (turn,) = first_turns(client, 1)
        client.answer(turn, "PAPER")
        server.until_ended(path)
    with connected(server, bot, SocketClient, 2, after=[turn["id"]]) as client:
        assert client.expect("end")["ranks"] == [1, 2]


def test_a_poll_need_not_wait(server, new_bot):
    with PollingClient(server, new_bot().token, capacity=2, wait=0) as client:
        client.expect("welcome")
        client.cursor = client.poll().headers["Arena-Cursor"]
        response = client.poll()
        assert (response.status_code, response.content) == (200, b"")
        assert response.elapsed.total_seconds() < 15


def test_a_message_that_is_too_large_is_a_fault_in_one_match_only(server, new_bot):
    bot = new_bot("dynamite")
    with proven_quick(server, bot, SocketClient, 3) as client:
        paths = start_matches(server, bot, 3, points_to_win=1)
        oldest, *others = first_turns(client, 3)
        client.answer(oldest, "R" * 62_000)
        assert client.until("fault")["match"] == oldest["match"]
        for turn in others:
            client.answer(turn, "PAPER")
        assert sorted(server.until_ended(path)["players"][0]["faults"] for path in paths) == [0, 0, 1]
