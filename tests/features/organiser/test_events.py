import pytest

from arena.core.events.models import Event
from arena.core.matches.models import Match
from arena.core.tournaments.models import Tournament
from tests.support.records import new_bot, record


def roster(client):
    return [bot["name"] for bot in client.get("/api/bots").json() if bot["kind"] != "house"]


def test_an_event_opens_the_front_page_on_its_game_settings_and_countdown(call, client):
    typed = {
        "game": " Dynamite",
        "name": " Bot \n night ",
        "settings": {"Points to win": "77"},
        "minutes": 30,
    }
    event = call("POST", "/events", typed)
    assert (event["name"], event["game"], event["settings"]["points_to_win"]) == ("Bot night", "dynamite", 77)
    assert Event.objects.get().seconds_left == pytest.approx(1800, abs=60)
    front = client.get("/").text
    assert "Bot night" in front and 'value="77"' in front and "<count-down" in front


def test_last_months_bots_stay_in_last_month_unless_brought_along(call, client):
    new_bot("early")
    first = call("POST", "/events", {"game": "dynamite", "bring_along": True})
    assert roster(client) == ["early"]
    call("POST", "/events", {"game": "dynamite"})
    assert roster(client) == []
    call("PATCH", "/room", {"event": first["id"]})
    assert roster(client) == ["early"]


def test_an_edit_changes_only_what_it_names(call):
    event = call(
        "POST", "/events", {"game": "rps", "settings": {"throws": 9}, "minutes": 5, "needs_approval": True}
    )
    path = f"/events/{event['id']}"
    assert call("PATCH", path, {"entries_per_owner": 2}) == event | {"entries_per_owner": 2}
    assert call("PATCH", path, {"minutes": None})["ends_at"] is None
    assert "throws" not in call("PATCH", path, {"game": "rpsls"})["settings"]
    assert call("PATCH", "/room", {"guest_play": False})["registration_open"]


@pytest.mark.parametrize(
    ("wrong", "cause"),
    [
        ({"game": "chess"}, "Unknown game"),
        ({"settings": {"soldiers": 1}}, "Unknown setting"),
        ({"name": "x" * 81}, "at most 80"),
        ({"minutes": -1}, "minutes must be"),
        ({"entries_per_owner": 0}, "entries_per_owner must be"),
        ({"frozen": True}, "frozen"),
    ],
)
def test_a_wrong_event_is_refused_with_its_cause(call, wrong, cause):
    assert cause in call("POST", "/events", {"game": "dynamite"} | wrong, 400)["detail"]
    assert not Event.objects.exists()


def test_only_an_event_without_records_can_be_deleted(call):
    used, unused = (call("POST", "/events", {"game": "dynamite"})["id"] for _ in range(2))
    new_bot("ada", event_id=used)
    call("DELETE", f"/events/{used}", status=409)
    call("DELETE", f"/events/{unused}", status=204)
    assert call("GET", "/room")["event"] is None


def test_a_guest_watches_a_demo_that_reaches_a_podium_and_leaves_no_record(client, play, database):
    projector = client.post("/demo").url
    assert client.post("/demo").url == projector
    play(lambda: Tournament.objects.get().status == "finished")
    assert client.get("/api/wall/demo").json()[-1]["slide"] == "podium"
    lists = (
        "/api/matches",
        "/api/tournaments",
        "/api/events",
        "/api/ratings?game=dynamite",
        "/results/matches.json",
    )
    assert [client.get(path).json() for path in lists] == [[]] * len(lists)
    assert client.get("/api/room").json()["event"] is None

    assert client.post("/demo").url == projector
    Tournament.objects.update(status="cancelled")
    assert client.post("/demo").url != projector


def test_closing_guest_play_closes_the_demo_to_guests(call, client):
    call("PATCH", "/room", {"guest_play": False})
    assert client.post("/demo").status_code == 403
    demo = call("POST", "/events/demo")
    call("PATCH", "/room", {"event": demo["id"]}, 409)


def test_a_new_event_ends_the_old_ladder_and_sign_up_and_opens_registration(call):
    call("POST", "/events", {"game": "dynamite"})
    plan = {"game": "dynamite", "players": ["house:rock", "house:random"]}
    call("POST", "/tournaments", plan | {"format": "ladder"})
    call("POST", "/tournaments", plan | {"sign_up_seconds": 600})
    call("PATCH", "/room", {"registration_open": False})
    call("POST", "/events", {"game": "rps"})
    assert [it["status"] for it in call("GET", "/tournaments")] == ["draft", "finished"]
    assert not Match.objects.open().exists()
    assert call("GET", "/room")["registration_open"]


def test_bringing_along_takes_only_the_events_game_and_leaves_the_old_list_whole(call, client, organiser):
    first = call("POST", "/events", {"game": "dynamite"})["id"]
    new_bot("ada", event_id=first), new_bot("bob", "rps", event_id=first)
    call("POST", "/tournaments", {"game": "dynamite", "start": False})
    call("POST", "/events", {"game": "rps", "bring_along": True})
    assert roster(client) == ["bob"]
    assert call("GET", "/tournaments")[0]["event"] == first
    assert len(organiser.get(f"/admin/bots/bot/?event={first}").context["page"]) == 2
    call("PATCH", "/room", {"event": first})
    assert sorted(roster(client)) == ["ada", "bob"]


def test_a_clone_in_a_new_event_leaves_the_old_events_bots_behind(call):
    ada = new_bot("ada", event_id=call("POST", "/events", {"game": "dynamite"})["id"])
    old = call("POST", "/tournaments", {"game": "dynamite", "players": [ada.player, "house:rock"]})
    event = call("POST", "/events", {"game": "dynamite"})["id"]
    clone = call("POST", f"/tournaments/{old['id']}/clone")
    assert (clone["event"], [it["name"] for it in clone["standings"]]) == (event, ["rock"])


def test_a_tournament_takes_the_events_settings_where_it_gives_none(call):
    call("POST", "/events", {"game": "dynamite", "settings": {"points_to_win": 77, "dynamite_count": 7}})
    body = {"game": "dynamite", "start": False, "settings": {"Dynamite count": 3}}
    settings = call("POST", "/tournaments", body)["settings"]
    assert (settings["points_to_win"], settings["dynamite_count"]) == (77, 3)


def test_the_list_of_matches_can_keep_to_one_event(call, client):
    event = call("POST", "/events", {"game": "dynamite"})["id"]
    ada, bob = new_bot("ada"), new_bot("bob")
    outside, inside = record(ada, bob), record(ada, bob, event=Event.objects.get())
    for chosen, match in ((event, inside), (0, outside)):
        assert client.get(f"/matches?event={chosen}").context["page"].matches == [match]
        assert [it["id"] for it in client.get(f"/api/matches?event={chosen}").json()] == [match.pk]


def test_an_events_game_is_fixed_once_it_has_been_played(organiser):
    def change(game):
        return organiser.patch(f"/api/events/{event['id']}", {"game": game}, "application/json")

    event = organiser.post("/api/events", {"game": "dynamite"}, "application/json").json()
    assert change("rps").status_code == 200
    organiser.post("/api/matches", {"game": "rps", "players": ["house:random"] * 2}, "application/json")
    assert ("Open a new event" in change("dynamite").json()["detail"], change("rps").status_code) == (
        True,
        200,
    )
    assert 'value="dynamite"' not in organiser.get(f"/admin/events/{event['id']}/").text


def test_the_list_of_bots_starts_on_the_current_event(organiser):
    for name in ("last-week", "today"):
        organiser.post("/api/events", {"game": "rps"}, "application/json")
        organiser.post("/api/bots", {"name": name, "game": "rps"}, "application/json")
    pages = [organiser.get(f"/admin/bots/bot/{query}").text for query in ("", "?event=all")]
    assert [('name="last-week"' in page, 'name="today"' in page) for page in pages] == [
        (False, True),
        (True, True),
    ]
