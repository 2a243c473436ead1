import json

import pytest

from tests.support.blocking_link import Link
from tests.support.bots import SocketBot, plays
from tests.support.connected import PollingClient, SocketClient, last_fault, run_kit, start_match
from tests.support.waiting import wait_for


def test_a_bot_hears_its_match_from_start_to_end(server, new_bot, connect):
    bot = new_bot("dynamite")
    client = connect(bot.token)
    path = start_match(server, "dynamite", "house:rock", bot.player, points_to_win=2, dynamite_count=0)
    start = client.expect("start")
    assert (start["seat"], start["players"], start["deadline"]) == (1, ["rock", bot.name], 5)
    assert start["briefing"] == {
        "opponentName": "rock",
        "pointsToWin": 2,
        "maxRounds": 2000,
        "dynamiteCount": 0,
    }
    client.answer(start)
    heard = []
    for number, move in enumerate(["PAPER", "DYNAMITE", "PAPER"], 1):
        turn = client.expect("turn")
        client.answer(turn, move)
        result = client.expect("result")
        assert turn["round"] == result["round"] == number
        heard.append((result["move"], result["report"], result["scores"]))
    assert heard == [("PAPER", "ROCK", [0, 1]), ("WATERBOMB", "ROCK", [1, 1]), ("PAPER", "ROCK", [1, 2])]
    end = client.expect("end")
    assert (end["finished"], end["ranks"]) == (True, [2, 1])
    assert [player["faults"] for player in server.until_ended(path)["players"]] == [0, 0]


def test_a_second_answer_and_an_unasked_one_are_refused_and_the_first_stands(server, new_bot, connect):
    bot, opponent = new_bot(), new_bot()
    client = connect(bot.token)
    client.send("move", id="0badcafe.1", move="ROCK")
    assert client.expect("refused")["reason"] == "unasked"
    with SocketClient(server, opponent.token) as other:
        path = start_match(server, "rpsls", bot.player, opponent.player, best_of=1, deadline=60)
        other.answer(other.until("start"))
        turn, their_turn = client.first_turn(), other.expect("turn")
        for guess in (turn["id"][:-1] + "3", their_turn["id"], None):
            client.send("move", id=guess, move="LIZARD")
            assert client.expect("refused")["reason"] == "unasked"
        client.answer(turn, "PAPER")
        client.answer(turn, "SCISSORS")
        refused = client.expect("refused")
        assert (refused["reason"], refused["request"]) == ("duplicate", turn["id"])
        other.answer(their_turn, "ROCK")
        assert server.until_ended(path)["rounds"] == [{"moves": ["PAPER", "ROCK"], "scores": [1, 0]}]


def test_a_late_move_is_refused_and_its_fault_stands(server, new_bot):
    bot = new_bot("dynamite")
    with SocketClient(server, bot.token) as client:
        path = start_match(server, "dynamite", bot.player, "house:rock", points_to_win=2, deadline=1)
        missed = client.first_turn()
        assert client.expect("fault")["kind"] == "timeout"
        turn = client.until("turn")
        client.answer(missed, "PAPER")
        assert client.expect("refused")["reason"] == "late"
        client.answer(turn, "PAPER")
        client.play("PAPER")
        client.answer(missed, "PAPER")
        assert client.expect("refused")["reason"] == "late"
    record = server.until_ended(path)
    assert [played["moves"][0] for played in record["rounds"]] == ["WATERBOMB", "PAPER", "PAPER"]


def test_nobody_learns_a_move_before_the_round_is_resolved(server, new_bot):
    early, late = new_bot(), new_bot()
    with SocketClient(server, early.token) as first, SocketClient(server, late.token) as second:
        path = start_match(server, "rpsls", early.player, late.player, best_of=1, deadline=60)
        second.answer(second.until("start"))
        turn = first.first_turn()
        first.answer(turn, "LIZARD")
        first.answer(turn, "LIZARD")
        assert first.expect("refused")["reason"] == "duplicate"
        seen = [second.expect("turn"), server.get(path)]
        with server.socket(f"/ws/matches/{turn['match']}") as viewer:
            seen.append(viewer.recv())
        with SocketClient(server, late.token) as again:
            seen += [again.expect("welcome"), again.expect("start"), again.expect("turn")]
            assert "LIZARD" not in json.dumps(seen)
            again.answer(seen[-1], "ROCK")
            assert again.expect("result")["report"] == "LIZARD"


def test_a_restarted_bot_is_told_the_match_so_far_and_loses_nothing(server, new_bot, connect):
    bot = new_bot("dynamite")
    client = connect(bot.token)
    path = start_match(server, "dynamite", bot.player, "house:rock", points_to_win=3, deadline=60)
    client.answer(client.first_turn(), "PAPER")
    turn = client.until("turn")
    client.close()
    client = connect(bot.token)
    client.answer(client.expect("start"))
    assert client.expect("result")["move"] == "PAPER"
    again = client.expect("turn")
    assert again["id"] == turn["id"] and again["deadline"] < 60
    client.answer(again, "PAPER")
    client.expect("result")
    client.play("PAPER")
    player = server.until_ended(path)["players"][0]
    assert (player["score"], player["faults"]) == (3, 0)


def test_a_long_history_comes_whole_and_after_skips_what_is_known(server, new_bot):
    bot = new_bot("dynamite")
    with SocketClient(server, bot.token) as client:
        start_match(server, "dynamite", bot.player, "house:rock", points_to_win=1201, deadline=60)
        turn = client.first_turn()
        while turn["round"] <= 1200:
            client.answer(turn, "PAPER")
            turn = client.until("turn")
    with SocketClient(server, bot.token) as client:
        client.until("start")
        results = [client.expect("result") for _ in range(1200)]
        assert [result["round"] for result in results] == list(range(1, 1201))
        client.expect("turn")
    with SocketClient(server, bot.token, after=results[-2]["id"]) as client:
        client.expect("welcome")
        assert client.expect("result")["round"] == 1200
        assert client.play("PAPER")["scores"] == [1201, 0]


def test_a_poll_whose_reply_was_lost_is_answered_again(server, new_bot):
    bot = new_bot("dynamite")
    with PollingClient(server, bot.token) as client:
        client.expect("welcome")
        path = start_match(server, "dynamite", bot.player, "house:rock", points_to_win=2, deadline=60)
        client.answer(client.first_turn(), "PAPER")
        assert b'"result"' in client.poll().content
        assert client.expect("result")["round"] == 1
        client.answer(client.expect("turn"), "PAPER")
        assert client.expect("result")["round"] == 2
    assert server.until_ended(path)["players"][0]["faults"] == 0


def test_a_bot_that_connects_after_its_match_began_is_in_time(server, new_bot, connect):
    bot = new_bot("dynamite")
    path = start_match(server, "dynamite", bot.player, "house:rock", points_to_win=1, deadline=60)
    wait_for(lambda: server.get(path)["status"] == "running")
    assert connect(bot.token).play("PAPER")["ranks"] == [1, 2]


def test_a_bot_that_never_connects_forfeits_by_name(server, new_bot):
    path = start_match(server, "rpsls", new_bot().player, "house:random", deadline=0.1)
    assert server.until_ended(path)["players"][0]["forfeited"]
    assert last_fault(server, path)["kind"] == "no-connection"


@pytest.mark.parametrize(
    ("answer", "kind", "words"),
    [
        ({"type": "move", "move": "rock"}, "no-move", "send ROCK"),
        ({"type": "move", "move": [1e300, {}]}, "no-move", "send one of"),
        (
            {"type": "fail", "kind": "bad-status", "message": "<my own words>"},
            "bad-status",
            "could not answer",
        ),
        ({"type": "fail", "kind": {"my own words": 1}}, "no-move", "could not answer"),
    ],
)
def test_an_answer_that_is_no_move_is_a_named_fault(server, new_bot, answer, kind, words):
    bot = new_bot()
    with SocketClient(server, bot.token) as client:
        path = start_match(server, "rpsls", bot.player, "house:random", best_of=1, deadline=60)
        client.send_text(json.dumps(answer | {"id": client.first_turn()["id"]}))
        assert client.expect("fault")["kind"] == kind
    fault = last_fault(server, path)
    assert fault["kind"] == kind and words in fault["message"] and "own words" not in json.dumps(fault)


def test_a_stepped_war_asks_for_one_battle_at_a_time(server, new_bot, connect):
    bot = new_bot("attrition")
    client = connect(bot.token)
    body = {"game": "attrition", "players": [bot.player, "house:one-soldier"], "stepped": True}
    match = server.post("/api/matches", body | {"settings": {"deadline": 60}})["id"]
    for battle, soldiers in enumerate([100, 100]):
        server.post(f"/api/matches/{match}/step", {"after": battle})
        turn = client.first_turn()
        assert (turn["round"], turn["question"]["soldiers"]) == (battle + 1, soldiers)
        client.answer(turn, "10")
        assert client.expect("result")["move"] == 10
        assert not client.expect("end")["finished"]
        wait_for(lambda: server.get(f"/api/matches/{match}")["status"] == "paused")


def test_all_kinds_of_player_meet_in_one_match(server, new_bot, tmp_path):
    by_socket, by_polling = new_bot("attrition"), new_bot("attrition")
    with (
        run_kit(tmp_path / "a", "attrition", "python", arena=server, token=by_socket.token) as first,
        Link(server, websockets=False) as blocking,
        run_kit(tmp_path / "b", "attrition", "python", arena=blocking, token=by_polling.token) as second,
        SocketBot(plays("attrition", 2)) as listening,
    ):
        first.says("Connected")
        second.says("Connected")
        players = [by_socket.player, by_polling.player, listening.url, "house:one-soldier", "Ada=human"]
        path = start_match(server, "attrition", *players, soldiers=20, deadline=30)
        ticket = server.python(
            "from arena.play.connected.tickets import seat_ticket\n"
            f"print(seat_ticket({server.get(path)['id']}, 4))"
        )
        with SocketClient(server, ticket) as person:
            assert person.expect("welcome")["name"] == "Ada"
            turn = person.first_turn()
            assert turn["deadline"] == 120
            person.answer(turn, 3)
            person.play(3)
        record = server.until_ended(path)
    assert record["status"] == "finished"
    assert [player["faults"] for player in record["players"]] == [0] * 5
    assert record["rounds"][0]["moves"][2:] == [2, 1, 3]
