"""Games with turns and secrets, installed in a real arena and played over each kind of line."""

import csv
import io
import json
import re

import pytest
from websockets.exceptions import ConnectionClosed

from tests.access.routes import FEEDS, ROUTES
from tests.games.examples import DECK
from tests.support.bots import SocketBot, reply, unused_url
from tests.support.connected import PollingClient, SocketClient, enrol
from tests.support.waiting import wait_for


def answering(choose):
    def behave(request):
        return reply({"move": choose(json.loads(request.body))}) if request.path == "/move" else reply()

    return SocketBot(behave)


def last_legal(question):
    return question["legal_moves"][-1]


def test_a_remote_bot_in_the_second_seat_is_started_asked_and_told_of_every_move(served):
    with answering(last_legal) as bot:
        match = served.play("four", "house:stacker", bot.url)
    moves = [played["moves"] for played in served.get(f"/api/matches/{match['id']}?rounds=true")["rounds"]]
    bodies = [json.loads(request.body) for request in bot.requests]
    assert bot.calls[:4] == ["POST /start", "POST /result", "POST /move", "POST /result"]
    assert (bodies[0]["seat"], bodies[2]["position"]["grid"][-1].count("X")) == (1, 1)
    assert [body["moves"] for body in bodies if "moves" in body] == moves
    assert [player["faults"] for player in match["players"]] == [0, 0]


@pytest.mark.parametrize("seat", [0, 1])
def test_a_dead_address_loses_from_either_seat(served, seat):
    players = ["house:random"]
    players.insert(seat, unused_url())
    dead = served.play("four", *players)["players"][seat]
    assert (dead["rank"], dead["forfeited"], dead["faults"]) == (2, True, 1)


def test_illegal_moves_on_alternating_turns_forfeit(served):
    with answering(lambda question: 7) as bot:
        match = served.play("four", "house:champion", bot.url)
        checked = served.run("check", "four", bot.url)
    faults = served.get(f"/api/matches/{match['id']}/faults")
    assert [(fault["round"], fault["kind"]) for fault in faults] == [(n, "illegal-move") for n in (2, 4, 6)]
    assert (match["rounds_played"], match["players"][1]["forfeited"]) == (6, True)
    assert (checked.returncode, "Illegal move" in checked.stdout) == (1, True)


@pytest.mark.parametrize("connect", [SocketClient, PollingClient])
def test_a_connected_bot_hears_the_round_that_it_waited_in_and_of_its_illegal_move(served, connect):
    [bot] = enrol(served, "nim", f"ada-{connect.__name__}")
    with connect(served, bot.token) as client:
        client.expect("welcome")
        match = served.post("/api/matches", {"game": "nim", "players": ["house:champion", bot.player]})
        client.answer(client.until("start"))
        waited = client.expect("result")
        assert (waited["move"], waited["report"]["moves"]) == (None, [{"heap": 0, "take": 2}, None])
        turn = client.expect("turn")
        assert turn["question"]["position"] == {"heaps": [1, 4, 5]}
        client.answer(turn, {"heap": 0, "take": 2})
        assert client.expect("fault")["kind"] == "illegal-move"
        assert client.expect("result")["move"] == {"heap": 0, "take": 1}
        while (message := client.until("turn", "end"))["type"] == "turn":
            client.answer(message, last_legal(message["question"]))
    players = served.until_ended(f"/api/matches/{match['id']}")["players"]
    assert [(player["rank"], player["faults"]) for player in players] == [(1, 0), (2, 1)]


def test_a_report_of_none_is_not_sent(served):
    with SocketBot(lambda request: reply(b'"ROCK"')) as bot:
        checked = served.run("check", "quiet", bot.url)
        match = served.play("quiet", bot.url, "house:random", throws=3)
    assert checked.returncode == 0, checked.stdout + checked.stderr
    assert (match["status"], match["rounds_played"]) == ("finished", 3)
    assert set(bot.calls) == {"POST /start", "GET /move"}


def test_no_route_socket_or_other_seat_shows_a_hand_until_the_match_ends(served):
    [bot] = enrol(served, "cards", "holder")
    with SocketClient(served, bot.token) as holder:
        holder.expect("welcome")
        wait_for(lambda: bot.listing()["online"])
        # Kits show an example deal, which has nothing to do with the match.
        examples = everything_readable(served, 0, bot, "", only="/join|/bots/")
        guest = take_a_seat(served, {"name": "Ada", "game": "cards", "bots": [bot.player]})
        match_id, heard = guest["match"], []
        with (
            SocketClient(served, guest["ticket"]) as person,
            served.socket(f"/ws/matches/{match_id}", max_queue=None) as viewer,
        ):

            def turn_of(client):
                while (message := client.receive())["type"] != "turn":
                    heard.extend([message] * (client is person))
                    if message["type"] == "start":
                        client.answer(message)
                return message

            for client in (holder, person):
                client.answer(client.until("start"))
            own, other = turn_of(person), turn_of(holder)
            hidden = other["question"]["position"]["hand"]
            person.answer(own, last_legal(own["question"]))
            # A fault, whose stored request holds the hand.
            holder.answer(other, "joker")
            heard += [own, own := turn_of(person)]
            wait_for(lambda: served.get(f"/api/matches/{match_id}/faults"))

            seen = {"the person": json.dumps(heard)} | everything_readable(
                served, match_id, bot, guest["code"]
            )
            seen["the live board"] = "".join(frames_until(viewer, lambda state: state["rounds_played"] == 1))
            assert "face down" in seen["the live board"]
            assert len(seen) > 100
            shown = {
                place: {card for card in DECK if text.count(card) > examples.get(place, "").count(card)}
                for place, text in seen.items()
            }
            assert len(shown["the person"]) == len(shown["the person"] - set(hidden)) == 5
            assert [place for place, cards in shown.items() if cards] == ["the person"]

            for _ in range(4):
                person.answer(own, last_legal(own["question"]))
                other = turn_of(holder)
                holder.answer(other, last_legal(other["question"]))
                own = person.until("turn", "end")
            *_, final = frames_until(viewer, lambda state: state["status"] == "finished")
    record = served.get(f"/api/matches/{match_id}?rounds=true")
    assert not [place for place, text in seen.items() if record["seed"] in text]
    assert json.loads(final)["recent"][0]["private"][1]["hand"] == hidden
    assert record["rounds"][0]["moves"][1] == hidden[0]
    assert served.get(f"/api/matches/{match_id}/replay/0")[0]["private"][1]["hand"] == hidden


def take_a_seat(arena, party):
    arena.request("GET", "/people")
    csrf = {"X-CSRFToken": arena.http.cookies["arena_csrf"], "Origin": arena.url}
    response = arena.http.post(f"{arena.url}/api/parties", json=party, headers=csrf)
    assert response.ok, response.text
    return response.json()


def frames_until(viewer, wanted):
    while True:
        yield (text := viewer.recv(60))
        if wanted(json.loads(text)):
            return


def everything_readable(arena, match_id, bot, party, only=""):
    """Each GET route and feed of the access table, aimed at this match, as a guest, an owner and the organiser."""

    def aim(path):
        path = re.sub(r"\{\w*match\}", str(match_id), path).replace("{party}", party)
        return re.sub(r"\{\w+\}", "1", re.sub(r"\{(bot|connecting|hidden)\}", str(bot.id), path))

    paths = {aim(row.request.removeprefix("GET ")) for row in ROUTES if row.request.startswith("GET ")}
    seen = {}
    for who, token in (("guest", None), ("owner", bot.token), ("organiser", arena.token)):
        if who == "organiser":
            arena.http.get(arena.login_link())
        for path in sorted(path for path in paths if re.search(only, path)):
            response = arena.request("GET", path, token=None if path.startswith("/admin") else token)
            assert response.status_code < 500, path
            seen[f"{who} {path}"] = response.text
    for path in () if only else set(map(aim, FEEDS)):
        with arena.socket(path) as feed:
            try:
                seen[path] = feed.recv(30)
            except ConnectionClosed:
                seen[path] = ""
    arena.http.cookies.clear()
    return seen


def test_rounds_csv_is_the_same_from_the_site_and_the_command(served, tmp_path):
    players = ["-1+ä=house:champion", "house:random"]
    made = served.post("/api/tournaments", {"game": "nim", "players": players})
    record = served.until_ended(f"/api/tournaments/{made['id']}")
    download = served.request("GET", f"/results/tournaments/{made['id']}/rounds.csv")
    assert served.run("rounds", made["id"], tmp_path).returncode == 0
    assert (tmp_path / "rounds.csv").read_bytes() == download.content

    rows = list(csv.DictReader(io.StringIO(download.content.decode("utf-8-sig"))))
    assert {row["name"] for row in rows} == {"'-1+ä", "random"}
    for match in record["matches"]:
        rounds = served.get(f"/api/matches/{match['id']}?rounds=true")["rounds"]
        own = [row for row in rows if row["match"] == str(match["id"])]
        assert [json.loads(row["move"] or "null") for row in own] == [m for it in rounds for m in it["moves"]]
        assert [int(row["score"]) for row in own] == [score for it in rounds for score in it["scores"]]


@pytest.mark.parametrize("command", ["match", "tournament"])
def test_a_command_that_plays_writes_its_rounds_but_over_no_other_file(served, tmp_path, command):
    words = (command, "rps", "house:rock", "house:rock", "--set", "throws=3", "--rounds-csv")
    (tmp_path / "bot.py").write_text("precious")
    assert (served.run(*words, tmp_path / "bot.py").returncode, (tmp_path / "bot.py").read_text()) == (
        2,
        "precious",
    )
    assert served.run(*words, tmp_path / "moves.csv").returncode == 0
    assert (tmp_path / "moves.csv").read_text("utf-8-sig").count(",ROCK,0,0,") == 6
