import pytest

from arena.base import limits
from arena.base.actors import OPERATOR
from arena.base.addresses import parse_address, resolve
from arena.core.accounts.tokens import issue_owner_token
from arena.core.bots.models import Bot
from arena.core.events.models import Event, Room
from arena.core.matches.models import Match
from arena.features.training.sparring.operations import start_gauntlet
from games.registry import get_game
from tests.support.bots import SocketBot, plays, unused_url
from tests.support.records import new_bot

SHORT = {"points_to_win": 20, "dynamite_count": 0}


@pytest.fixture
def server():
    with SocketBot(plays("dynamite", "PAPER")) as server:
        yield server


@pytest.fixture
def bot(database, server):
    key = resolve(parse_address(server.url)).key
    return Bot.objects.create(name="ada", game="dynamite", kind="http", url=server.url, key=key)


@pytest.fixture
def owner(bot):
    return {"Authorization": f"Bearer {issue_owner_token(bot)}"}


def start(client, bot, headers=None, **changes):
    body = {"game": bot.game, "player": bot.player, "settings": SHORT, "matches": 2} | changes
    return client.post("/api/gauntlets", body, content_type="application/json", headers=headers)


def test_a_gauntlet_meets_every_house_bot_in_turn_and_names_the_weak_spots(client, bot, owner, server, play):
    started = start(client, bot, owner).json()
    assert (started["status"], started["played"]) == ("running", 0)
    play()
    record = client.get(f"/api/gauntlets/{started['id']}").json()
    rows = {row["name"]: row for row in record["opponents"]}
    assert set(rows) == set(get_game("dynamite").house_bots)
    assert (record["status"], record["played"], server.most_calls_at_once) == ("finished", 2 * len(rows), 1)
    assert [rows["rock"][key] for key in ("wins", "losses", "score", "their_score")] == [2, 0, 20, 0]
    assert rows["hindsight"]["losses"] == record["opponents"][0]["losses"] == 2
    assert record["findings"][0].startswith(
        f"It lost more than it won against {record['opponents'][0]['name']}"
    )
    assert [habit["sentence"] for habit in record["habits"]] == ["It throws paper every time."]
    assert not Match.objects.filter(rated=True).exists()


def test_during_an_event_a_gauntlet_shows_its_habits_only_to_those_who_may_scout(client, bot, owner, play):
    Room(event=Event.objects.create(name="Friday", game="dynamite")).save()
    number = start(client, bot, owner, matches=1).json()["id"]
    play()
    for path in (f"/gauntlets/{number}", f"/api/gauntlets/{number}"):
        assert "It throws paper" in client.get(path, headers=owner).text
        assert "It throws paper" not in client.get(path).text


def test_only_the_owner_starts_and_stops_it(client, bot, owner):
    assert start(client, bot).status_code == 403
    stop = f"/api/gauntlets/{start(client, bot, owner).json()['id']}/stop"
    assert client.post(stop).status_code == 403
    assert client.post(stop, headers=owner).json()["status"] == "stopped"
    assert not Match.objects.open().exists()


def test_a_new_gauntlet_takes_the_place_of_the_last(client, bot, owner):
    start(client, bot, owner)
    assert start(client, bot, owner).json()["planned"] == Match.objects.open().count()


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"matches": 101}, "from 1 to 100"),
        ({"settings": {"deadline": 60}}, "Only the organiser may raise deadline"),
        ({"player": "human"}, "is for a bot"),
        ({"game": "rpsls"}, "plays dynamite"),
    ],
)
def test_a_wrong_request_names_its_cause_and_queues_nothing(client, bot, owner, change, cause):
    assert cause in start(client, bot, owner, **change).json()["detail"]
    assert not Match.objects.exists()


def test_the_command_prints_a_row_for_each_opponent_and_one_for_the_full_table(arena):
    with SocketBot(plays("attrition", 1)) as server:
        result = arena.run(
            "gauntlet", "attrition", f"ada={server.url}", "--matches", 1, "--set", "soldiers=10"
        )
    assert result.returncode == 0, result.stderr
    for words in ("gauntlet 1: ada won", "everyone at once", "It sends one soldier every time."):
        assert words in result.stdout
    assert all(name in result.stdout for name in get_game("attrition").house_bots)


def test_the_same_seed_gives_the_same_gauntlet(arena):
    first, second = (
        arena.run_json("gauntlet", "rpsls", "house:random", "--matches", 3, "--seed", 1) for _ in "ab"
    )
    assert [row["score"] for row in first["opponents"]] == [row["score"] for row in second["opponents"]]


def test_a_bot_that_is_down_ends_its_gauntlet_after_one_match(arena):
    result = arena.run("gauntlet", "dynamite", unused_url())
    assert result.returncode == 1
    assert "Only 1 of" in result.stdout
    assert "The bot could not play." in result.stdout


def test_one_address_has_only_so_many_gauntlet_matches_and_can_still_practise(
    client, bot, owner, monkeypatch
):
    planned = start(client, bot, owner, matches=10).json()["planned"]
    monkeypatch.setattr(limits, "OPEN_GAUNTLET_MATCHES_PER_ADDRESS", planned)
    second = new_bot("bob")
    refused = start(client, second, {"Authorization": f"Bearer {issue_owner_token(second)}"})
    assert (refused.status_code, Match.objects.count()) == (429, planned)
    assert start(client, bot, owner, matches=10).status_code == 200
    practice = {"game": "dynamite", "players": [bot.player, "house:rock"]}
    assert client.post("/api/matches", practice, "application/json", headers=owner).status_code == 200


def test_gauntlets_leave_room_in_the_queue_for_a_tournament(client, organiser, bot, owner, monkeypatch):
    monkeypatch.setattr(limits, "QUEUED_CASUAL_MATCHES", start(client, bot, owner).json()["planned"])
    body = {"game": "dynamite", "players": ["house:rock", "house:random"]}
    assert organiser.post("/api/matches", body, "application/json").status_code == 429
    assert organiser.post("/api/tournaments", body, "application/json").status_code == 200


def test_a_bot_that_is_not_connected_is_told_so_and_has_no_weak_spot(client, database):
    ada = new_bot("ada", online=False)
    gauntlet = start_gauntlet(OPERATOR, "dynamite", ada.player)
    first = Match.objects.filter(pk=gauntlet.bouts.order_by("pk")[0].match_id)
    first.get().seats.filter(bot=ada).update(rank=2, faults=1, forfeited=True)
    first.update(status="finished")
    record = client.get(f"/api/gauntlets/{gauntlet.pk}").json()
    assert not any(row["weak_spot"] for row in record["opponents"])
    [finding] = record["findings"]
    assert "It is not connected: start its kit" in finding
