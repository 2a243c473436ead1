import json

import pytest
from websockets.exceptions import ConnectionClosed

from tests.support.bots import SocketBot, plays


def frames_until(socket, status):
    frames = [json.loads(socket.recv(30))]
    while frames[-1]["status"] != status:
        frames.append(json.loads(socket.recv(30)))
    return frames


def start(server, game, *players, **more):
    return server.post("/api/matches", {"game": game, "players": players, **more})["id"]


def test_a_viewer_sees_the_match_go_forward_to_its_final_state(server):
    with SocketBot(plays("dynamite", "PAPER")) as bot:
        match = start(
            server, "dynamite", f"ada={bot.url}", "house:rock", settings={"points_to_win": 30}, pace=20
        )
        with server.socket(f"/ws/matches/{match}") as socket:
            frames = frames_until(socket, "finished")
    rounds = [frame["rounds_played"] for frame in frames]
    assert rounds == sorted(rounds) and len(set(rounds)) > 2
    assert [(p["name"], p["rank"], p["score"]) for p in frames[-1]["players"]] == [
        ("ada", 1, 30),
        ("rock", 2, 0),
    ]
    assert "seed" not in frames[0]


def test_a_late_viewer_gets_the_final_state_first(server):
    match = server.play("dynamite", "house:rock", "house:random")
    with server.socket(f"/ws/matches/{match['id']}") as socket:
        frame = json.loads(socket.recv(30))
    assert (frame["status"], frame["rounds_played"]) == ("finished", match["rounds_played"])
    assert frame["recent"][-1]["scores"] == [player["score"] for player in match["players"]]


def test_each_step_of_a_war_reaches_every_viewer(server):
    match = start(server, "attrition", "house:one-soldier", "house:one-soldier", stepped=True)
    with server.socket(f"/ws/matches/{match}") as first, server.socket(f"/ws/matches/{match}") as second:
        for battle in range(3):
            server.post(f"/api/matches/{match}/step", {"after": battle})
            for socket in (first, second):
                while (frame := frames_until(socket, "paused")[-1])["rounds_played"] <= battle:
                    pass
                assert frame["recent"][-1]["scores"] == [99 - battle] * 2


def test_the_socket_of_a_match_that_does_not_exist_is_closed(server):
    with server.socket("/ws/matches/999999999") as socket, pytest.raises(ConnectionClosed) as closed:
        socket.recv(30)
    assert closed.value.rcvd.code == 4404


def test_a_match_played_by_a_command_reaches_the_servers_viewers(server):
    match = server.run_json("match", "rpsls", "house:random", "house:random")
    with server.socket(f"/ws/matches/{match['id']}") as socket:
        assert frames_until(socket, "finished")[-1]["rounds_played"] == match["rounds_played"]
