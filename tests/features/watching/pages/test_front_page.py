from collections import Counter
from datetime import timedelta

import pytest
from django.utils import timezone

from arena.base.actors import OPERATOR
from arena.core.bots.models import Bot, Kind
from arena.core.events.models import Event, Room
from arena.core.matches.lifecycle import void_abandoned
from arena.core.matches.models import Match
from arena.core.matches.operations import start_match
from arena.features.watching.pages.listings import front_page_matches
from games.play import play
from games.registry import all_games
from tests.support.roster import enlist

pytestmark = pytest.mark.usefixtures("database")


def seated(client, extra=0):
    table = client.get("/api/table", {"game": "attrition", "extra": extra}).json()
    return [player["name"] for player in table["snapshot"]["players"]]


def hold_event(**fields):
    room = Room.get()
    room.event = Event.objects.create(name="Friday", **fields)
    room.save()
    return room.event


def test_the_table_seats_the_regulars_and_every_ready_bot_of_its_game(client):
    enlist("ada", "127.0.0.1:1", "attrition")
    enlist("ada", "127.0.0.1:2", "attrition")
    enlist("ada by another name", "127.0.0.1:3", "attrition", hidden=True)
    enlist("away", "127.0.0.1:4", "attrition", online=False)
    enlist("busy", "127.0.0.1:5", "attrition", working=True)
    enlist("duellist", "127.0.0.1:6", "dynamite")

    assert seated(client) == ["all-in", "one-soldier", "ada", "ada 2"]
    assert not Match.objects.exists()


def test_one_program_listed_twice_takes_one_seat(client):
    enlist("ada", "127.0.0.1:1", "attrition")
    enlist("ada", "127.0.0.1:1/", "attrition")

    assert seated(client) == ["all-in", "one-soldier", "ada"]


def test_extra_house_bots_fill_the_seats_that_are_left_and_no_more(client):
    enlist("ada", "127.0.0.1:1", "attrition")

    assert len(seated(client, 4)) == 7
    names = seated(client, 10**30)
    assert len(set(names)) == 200
    assert "ada" in names


def test_the_livelier_table_is_a_short_contest_with_several_winners(client):
    players = client.get("/api/table", {"game": "attrition", "extra": 4}).json()["players"]
    wars = [play("attrition", *players, seed=seed) for seed in range(40)]

    assert sum(15 <= war.rounds_played <= 30 for war in wars) >= 36
    assert max(Counter(war.ranks.index(1) for war in wars).values()) < 26


def test_any_seat_can_be_left_empty_while_two_remain(client):
    def table(*without):
        return client.get("/api/table", {"game": "attrition", "extra": 8, "without": without}).json()

    keys = {seat["name"]: seat["key"] for seat in table()["seats"]}
    fewer = table(keys["skirmisher"], keys["random 2"])

    assert [seat["name"] for seat in fewer["seats"] if not seat["seated"]] == ["skirmisher", "random 2"]
    assert fewer["players"][:2] == ["house:random", "house:gambler"] and len(fewer["players"]) == 8
    assert len(table(*list(keys.values())[1:])["players"]) == 10


def test_the_list_of_players_accounts_for_those_of_other_games(client):
    for port, game in enumerate(["attrition", "dynamite", "dynamite"], 1):
        enlist(f"bot {port}", f"127.0.0.1:{port}", game)

    assert "2 at Dynamite" in " ".join(client.get("/").text.split())


def test_a_game_without_a_table_says_so(client):
    response = client.get("/api/table", {"game": "dynamite"})

    assert (response.status_code, response.json()["detail"][:22]) == (400, "Dynamite has no table:")


@pytest.mark.parametrize("game", all_games().values(), ids=all_games())
def test_every_game_has_a_table_or_a_launcher_with_its_settings(client, game):
    page = client.get("/", {"game": game.slug}).text

    assert ('id="table"' in page) == bool(game.table_regulars)
    assert game.table_regulars or all(f'name="{setting.name}"' in page for setting in game.settings)


def test_an_event_opens_the_page_on_its_game_settings_and_bots(client):
    enlist("last month", "127.0.0.1:1")
    ends_at = timezone.now() + timedelta(hours=1)
    event = hold_event(game="dynamite", settings={"points_to_win": 77}, ends_at=ends_at)
    enlist("<b>today</b>", "127.0.0.1:2", event=event)

    page = client.get("/").text

    assert 'name="points_to_win" value="77"' in " ".join(page.split())
    assert "<count-down" in page
    assert "&lt;b&gt;today" in page
    assert "<b>today" not in page
    assert "last month" not in page


def test_a_visitor_comes_back_to_their_own_table_and_nobody_else_does(client, organiser):
    client.get("/")
    table = {"game": "attrition", "players": ["house:all-in", "house:random"], "stepped": True}
    match = client.post("/api/matches", table, content_type="application/json").json()

    assert f'data-match="{match["id"]}"' in client.get("/").text
    assert 'data-match=""' in organiser.get("/").text


def test_an_abandoned_table_leaves_the_live_list_and_is_void_in_the_end(client):
    table = start_match(OPERATOR, "attrition", ["house:all-in", "house:random"], stepped=True)
    assert front_page_matches(None) == [table]
    assert client.get("/matches?show=live").context["page"].matches == [table]

    for minutes, status in ((3, "paused"), (61, "void")):
        Match.objects.update(stepped_at=timezone.now() - timedelta(minutes=minutes))
        void_abandoned()
        assert (front_page_matches(None), Match.objects.get().status) == ([], status)
        assert client.get("/matches?show=live").context["page"].matches == []


def test_the_launcher_lists_every_house_bot_from_easy_to_hard(client):
    levels = client.get("/", {"game": "rps"}).context["levels"]

    assert [(level, [bot.name for bot, _ in bots]) for level, bots in levels.items()] == [
        ("Easy", ["rock", "cycle"]),
        ("Medium", ["copycat", "hindsight", "gambler", "tally"]),
        ("Hard", ["detective", "champion"]),
        ("Unranked", ["random"]),
    ]


def test_only_the_organiser_is_offered_adding_by_url(client, organiser):
    assert ["Add a bot by URL" in each.get("/").text for each in (client, organiser)] == [False, True]


def test_a_house_bot_that_is_no_longer_shipped_is_not_offered(client):
    Bot.objects.create(kind=Kind.HOUSE, game="dynamite", name="dodo", strategy="dodo")

    assert "dodo" not in client.get("/", {"game": "dynamite"}).text


def test_an_unknown_game_is_named(client):
    response = client.get("/", {"game": "dynamit"})

    assert response.status_code == 400
    assert "Did you mean dynamite?" in response.text


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("/Join", "/join"),
        ("/join/?game=rps", "/join?game=rps"),
        ("/joint/", None),
        ("/%2Fexample.org/", None),
    ],
)
def test_an_address_typed_by_hand_leads_to_its_page_and_nowhere_else(client, database, typed, meant):
    response = client.get(typed)
    assert (response.status_code, response.get("Location")) == (302 if meant else 404, meant)


def test_where_scores_count_the_easiest_opponent_is_the_one_that_gives_most(client, database):
    levels = client.get("/?game=dilemma").context["levels"]
    assert (levels["Easy"][0][0].name, levels["Hard"][-1][0].name) == ("always-cooperate", "always-defect")
