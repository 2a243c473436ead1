import pytest

from arena.core.bots.models import Bot
from arena.core.matches.models import Match, Seat
from tests.support.bots import SocketBot, plays
from tests.support.records import new_bot, record
from tests.support.roster import enlist

SHOWING_NAMES = ("/ratings", "/matches", "/api/matches", "/api/bots", "/results/matches.csv", "/projector")


def test_bots_are_approved_one_by_one_or_all_at_once(call, organiser):
    ada, _, _ = (
        new_bot("ada", approved=False),
        new_bot("bob", approved=False),
        new_bot("cy", approved=False, banned=True),
    )
    assert "Approve all" in organiser.get("/admin/").text
    assert call("POST", f"/bots/{ada.pk}/moderation", {"approved": True})["approved"]
    assert [bot["name"] for bot in call("GET", "/moderation/bots?awaiting=true")] == ["bob"]
    assert call("POST", "/moderation/approve-all") == {"approved": 1}


@pytest.mark.parametrize("change", [{"name": "polite"}, {"hidden": True}])
def test_a_renamed_or_hidden_name_leaves_every_page_and_no_result_changes(call, client, change):
    rude = new_bot("rudeword")
    record(rude, new_bot("bob"))
    assert all("rudeword" in client.get(path).text for path in SHOWING_NAMES)
    call("POST", f"/bots/{rude.pk}/moderation", change)
    assert [path for path in SHOWING_NAMES if "rudeword" in client.get(path).text] == []
    assert list(Seat.objects.values_list("rank", flat=True)) == [1, 2]


def test_showing_a_bot_again_gives_its_matches_their_name_back(call):
    ada = new_bot("ada")
    record(ada, new_bot("bob"))
    for hidden in (True, False):
        call("POST", f"/bots/{ada.pk}/moderation", {"hidden": hidden})
    assert ada.seats.get().name == "ada"


def test_a_ban_stops_the_bots_casual_matches_and_keeps_its_results(call):
    ada, bob = new_bot("ada"), new_bot("bob")
    record(ada, bob, rated=False)
    record(ada, bob, rated=False, status="queued")
    call("POST", f"/bots/{ada.pk}/moderation", {"banned": True})
    assert list(Match.objects.order_by("pk").values_list("status", flat=True)) == ["finished", "void"]


def test_house_bots_unknown_bots_and_empty_names_are_refused(call):
    call("POST", f"/bots/{Bot.objects.first().pk}/moderation", {"banned": True}, 409)
    call("POST", f"/bots/{10**30}/moderation", {"banned": True}, 404)
    call("POST", f"/bots/{new_bot('ada').pk}/moderation", {"name": " "}, 400)


def test_voiding_a_tournaments_match_has_it_played_again(call, play):
    players = ["house:random", "house:champion"]
    tournament = call("POST", "/tournaments", {"game": "rpsls", "players": players})
    play()
    first = Match.objects.get().pk
    assert call("POST", f"/matches/{first}/void") == {"voided": 1}
    play()
    again = call("GET", f"/tournaments/{tournament['id']}")
    assert again["status"] == "finished" and [match["id"] for match in again["matches"]] == [first + 1]
    assert call("POST", f"/matches/{first}/void") == {"voided": 0}


@pytest.mark.parametrize("listing", ["/admin/bots/bot/", "/admin/matches/match/"])
def test_the_admin_panel_cannot_edit_or_delete_a_bot_or_a_match(organiser, listing):
    ada = new_bot("ada")
    match = record(ada, new_bot("bob"))
    pk = ada.pk if "bot" in listing else match.pk
    before = list(Bot.objects.values()), list(Match.objects.values()), list(Seat.objects.values())
    for action in ("add/", f"{pk}/change/", f"{pk}/delete/"):
        assert organiser.post(listing + action, {"post": "yes"}).status_code == 404
    organiser.post(listing, {"action": "delete_selected", "_selected_action": pk, "post": "yes"})
    assert (list(Bot.objects.values()), list(Match.objects.values()), list(Seat.objects.values())) == before


def test_the_lists_search_and_filter_and_keep_names_as_text(organiser):
    ada, bob, cy = new_bot("<i>ada"), new_bot("bob"), new_bot("cy", banned=True)
    first, second = record(ada, bob), record(bob, cy, status="void")

    def found(query):
        response = organiser.get(f"/admin/{query}")
        assert "<i>" not in response.text
        return list(response.context["page"])

    assert found("matches/match/?q=ADA") == found(f"matches/match/?q=%23{first.pk}") == [first]
    assert found("matches/match/?status=void&game=dynamite&event=0") == [second]
    assert found("bots/bot/?state=banned") == [cy]
    assert found("bots/bot/") == [cy, bob, ada]
    assert (found("bots/bot/?q=BO"), found("bots/bot/?game=rps")) == ([bob], [])
    assert found("matches/match/?kind=casual") == []
    assert "Unknown state" in organiser.get("/admin/bots/bot/?state=lost").text


def test_the_list_of_bots_offers_to_add_one_and_to_reissue_a_token(organiser):
    ada = new_bot("ada")
    page = organiser.get("/admin/bots/bot/").text
    assert "POST /api/bots/by-url" in page and f"POST /api/bots/{ada.pk}/token" in page


def test_hiding_a_bot_reaches_the_match_that_it_is_playing(call, worker, play):
    with SocketBot(plays("dynamite", "ROCK")) as server:
        bot = enlist("something rude", server.url)
        match = call(
            "POST", "/matches", {"game": "dynamite", "players": [bot.player, "house:rock"], "pace": 1}
        )
        play(lambda: worker.runners)
        call("POST", f"/bots/{bot.pk}/moderation", {"hidden": True})
        assert [seat.name for seat in worker.runners[match["id"]].seats] == [f"Hidden bot {bot.pk}", "rock"]


@pytest.mark.parametrize("name", ["Ada", "ada\ufe0f", "ROCK"])
def test_a_bot_cannot_be_renamed_to_a_name_that_is_taken(call, name):
    new_bot("Ada")
    assert "is taken" in call("POST", f"/bots/{new_bot('bob').pk}/moderation", {"name": name}, 409)["detail"]
