from collections import defaultdict

import pytest

from tests.play.connected.test_many_matches import outcomes, start_matches
from tests.support.connected import PollingClient, SocketClient, enrol, start_match
from tests.support.server import Arena, services
from tests.support.services import missing_services
from tests.support.waiting import wait_for

pytestmark = pytest.mark.skipif(bool(missing_services()), reason=f"{missing_services()} is not installed")


@pytest.fixture(scope="module")
def webs(tmp_path_factory):
    folder, variables = tmp_path_factory.mktemp("webs"), services()
    with Arena(folder / "a", **variables) as first, Arena(folder / "b", **variables) as second:
        yield first.start("--workers", "1"), second.start("--workers", "0")


def test_a_bot_moves_to_another_web_process_in_the_middle_of_a_match(webs):
    (bot,) = enrol(webs[0], "dynamite", "mover")
    with SocketClient(webs[0], bot.token) as older:
        path = start_match(webs[0], "dynamite", bot.player, "house:rock", points_to_win=5, deadline=60)
        turn = older.first_turn()
        with SocketClient(webs[1], bot.token, after=turn["id"]) as newer:
            assert older.until("goodbye")["reason"] == "replaced"
            assert newer.play("PAPER")["scores"] == [5, 0]
            wait_for(lambda: bot.listing()["online"])
    assert webs[1].until_ended(path)["players"][0]["faults"] == 0
    wait_for(lambda: not bot.listing()["online"])


def test_polls_may_go_to_each_web_process_in_turn(webs):
    (bot,) = enrol(webs[0], "dynamite", "poller")
    with PollingClient(webs[0], bot.token, others=webs[1:]) as client:
        client.expect("welcome")
        webs[0].post("/api/tournaments", {"game": "dynamite", "sign_up_seconds": 600})
        client.expect("tournament")
        path = start_match(webs[0], "dynamite", bot.player, "house:rock", points_to_win=30, deadline=60)
        client.answer(client.expect("start"))
        for number in range(1, 31):
            turn = client.expect("turn")
            client.answer(turn, "PAPER")
            assert turn["round"] == client.expect("result")["round"] == number
    assert webs[0].until_ended(path)["players"][0]["faults"] == 0


def test_many_matches_follow_a_session_that_moves_at_every_poll(webs):
    (bot,) = enrol(webs[0], "dynamite", "busy poller")
    with PollingClient(webs[0], bot.token, others=webs[1:], capacity=5) as client:
        client.expect("welcome")
        paths = start_matches(webs[0], bot, 5, points_to_win=10)
        rounds, ended = defaultdict(list), 0
        while ended < 5:
            # Each move has the open requests sent again, and a second answer to one is refused.
            message = client.until("start", "turn", "result", "end")
            ended += message["type"] == "end"
            if message["type"] == "result":
                rounds[message["match"]].append(message["round"])
            elif message["type"] != "end":
                client.answer(message, "PAPER")
    # A match that ends between two polls resends its `end` alone.
    assert [heard[:9] for heard in rounds.values()] == [list(range(1, 10))] * 5
    assert outcomes(webs[0], paths) == {(10, 0, False): 5}
