"""Bots written for the Battlesnake API, in a real arena."""

import json

import pytest

from tests.support.bots import SocketBot, reply, unused_url

CIRCLE = ["up", "right", "down", "left"]
STARTER = """
def info():
    return {"apiversion": "1", "color": "#101010"}

def move(game_state):
    return {"move": ["up", "right", "down", "left"][game_state["turn"] % 4]}

if __name__ == "__main__":
    raise SystemExit("This would start its server.")
"""


def battlesnake(moves, color):
    """Its start fails, which must cost it nothing."""

    def behave(request):
        if request.path == "/move":
            turn = json.loads(request.body)["turn"]
            return reply({"move": moves[turn % len(moves)], "shout": f"<b>{turn}"})
        return reply({"apiversion": "1", "color": color}) if request.path == "/" else reply(b"", 500)

    return behave


def test_each_snake_gets_every_call_and_is_shown_with_its_colour_and_shout(server):
    with SocketBot(battlesnake(CIRCLE, "#123456")) as ada, SocketBot(battlesnake(["up", "down"], "")) as bob:
        players = [f"ada={ada.url}", f"bob={bob.url}", f"cy={unused_url()}"]
        # With this seed, cy's straight line does not cross ada's circle.
        plan = {"game": "snake", "players": players, "settings": {"deadline": 30}, "seed": 1}
        record = server.until_ended(f"/api/matches/{server.post('/api/matches', plan)['id']}")
    turns = record["rounds_played"]
    assert record["players"][0]["rank"] == 1
    assert not any(it["forfeited"] for it in record["players"])
    assert ada.calls == ["GET /", "POST /start", *["POST /move"] * turns, "POST /end"]
    assert bob.calls == ["GET /", "POST /start", "POST /move", "POST /move", "POST /end"]
    start, first, *_, end = (json.loads(request.body) for request in ada.requests[1:])
    assert start == first and start["you"]["name"] == "ada"
    assert (end["game"]["id"], end["turn"]) == (start["game"]["id"], turns)
    with server.socket(f"/ws/matches/{record['id']}") as viewer:
        frame = json.loads(viewer.recv(30))["recent"][-1]
    assert (frame["colors"], frame["shouts"][0]) == (["#123456", "", ""], f"<b>{turns - 1}")
    assert (frame["moves"][2], frame["deaths"][2]["cause"]) == ("up", "wall")


def test_the_starter_projects_file_plays_as_it_is(server, tmp_path):
    (file := tmp_path / "main.py").write_text(STARTER)
    record = server.run_json("match", "snake", file, file, "--set", "deadline=30", "--set", "max_turns=4")
    assert [played["moves"] for played in record["rounds"]] == [[move] * 2 for move in CIRCLE]


@pytest.mark.parametrize(("format", "seats"), [("tables", 4), ("double-elimination", 2)])
def test_a_tournament_is_at_tables_of_four_or_in_duels(server, format, seats):
    players = [f"snake {number}=house:random" for number in range(8)]
    started = server.post("/api/tournaments", {"game": "snake", "players": players, "format": format})
    record = server.until_ended(f"/api/tournaments/{started['id']}")
    assert record["status"] == "finished"
    assert {len(match["players"]) for match in record["matches"]} == {seats}
