import pytest
from django.test import Client
from django.utils import timezone

from arena.core.bots import policy
from arena.core.bots.models import Bot
from arena.core.events.models import Event, Room
from arena.core.matches.models import Claim, Lease, Match
from tests.support.roster import enlist

JSON = "application/json"


def hold(**fields):
    event = Event.objects.create(name="Friday", game="dynamite", **fields)
    Room(event=event).save()
    return event


def test_a_program_registers_without_cookies_and_owns_the_bot_by_its_token(database):
    program = Client(enforce_csrf_checks=True)
    bot = program.post("/api/bots", {"name": " Ada  L ", "game": "Dynamite", "kind": "socket"}, JSON).json()
    assert (bot["name"], bot["game"], bot["kind"], bot["online"]) == ("Ada L", "dynamite", "socket", False)
    assert "Ada L" in [each["name"] for each in program.get("/api/bots").json()]
    assert program.post("/api/bots", {"name": "second", "game": "rps"}, JSON).status_code == 200
    headers = {"Authorization": f"Bearer {bot['token']}"}
    assert program.patch(f"/api/bots/{bot['id']}", {"working": True}, JSON, headers=headers).json()["working"]
    assert bot["token"] in program.get(f"/api/bots/{bot['id']}/kits/ruby", headers=headers).text


def test_a_page_of_another_site_cannot_register_for_its_visitor(database):
    headers = {"Origin": "http://elsewhere.test"}
    response = Client(enforce_csrf_checks=True).post(
        "/api/bots", {"name": "ada", "game": "rps"}, JSON, headers=headers
    )
    assert response.status_code == 403


@pytest.mark.parametrize("name", ["ada", "ADA", " a\u200bda", "ａｄａ", "Champion"])
def test_a_name_that_reads_like_another_bots_is_refused(ada, eve, name):
    ada.joined("ada")
    assert eve.join(name).status_code == 409
    assert eve.send(f"/api/bots/{eve.joined('eve')['id']}", "patch", name=name).status_code == 409


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ({"name": " "}, "empty"),
        ({"game": "chess"}, "Choose from"),
        ({"kind": "house"}, "socket, http"),
        ({"kind": "http"}, "it is empty"),
        ({"kind": "socket", "url": "198.51.100.10"}, "has no URL"),
        ({"url": "198.51.100.10#xml"}, "json, form, raw"),
    ],
)
def test_a_wrong_registration_names_its_cause_and_stores_nothing(ada, body, cause):
    assert cause in ada.join(**body).json()["detail"]
    assert not Bot.objects.exclude(kind="house").exists()


def test_closed_registration_admits_only_the_organisers_bots(ada, organiser):
    Room(registration_open=False).save()
    assert "closed" in ada.join().json()["detail"]
    assert "Registration is closed" in ada.get("/join").text
    assert organiser.post("/api/bots", {"name": "ada", "game": "rps"}, JSON).status_code == 200


def test_an_event_takes_only_its_game_and_hides_a_bot_until_it_is_approved(ada, eve):
    hold(needs_approval=True)
    assert "Friday is for Dynamite" in ada.join(game="rpsls").json()["detail"]
    bot = ada.joined("adabot")
    assert "Awaits approval" in ada.get(f"/bots/{bot['id']}").text
    assert eve.get(f"/bots/{bot['id']}").status_code == eve.get(f"/api/bots/{bot['id']}").status_code == 404
    assert "adabot" not in eve.get("/bots").text
    Bot.objects.update(approved=True)
    assert "adabot" in eve.get("/bots").text
    assert ada.send(f"/api/bots/{bot['id']}", "patch", name="rude").status_code == 403


def test_the_limit_on_entries_outlasts_a_dropped_cookie_and_a_retirement(ada, eve, visitor):
    hold(entries_per_owner=1)
    first = ada.joined("one")
    assert "may enter 1 bot" in visitor("198.51.100.10").join("two").json()["detail"]
    eve.joined("eve")
    ada.send(f"/api/bots/{first['id']}/retire")
    ada.joined("two")
    assert ada.send(f"/api/bots/{first['id']}/rejoin").status_code == 403


def test_a_banned_owner_can_neither_change_the_bot_nor_register_another(ada, eve, visitor):
    bot = eve.joined("eve")
    Bot.objects.filter(pk=bot["id"]).update(banned=True)
    assert not eve.owns(bot)
    assert "banned" in visitor("198.51.100.66").join("again").json()["detail"]
    ada.joined()


def test_a_bot_from_an_earlier_event_can_be_brought_to_this_one(ada):
    bot = ada.joined("adabot")
    event = hold()
    assert "Bring it back" in ada.get(f"/bots/{bot['id']}").text
    ada.send(f"/api/bots/{bot['id']}/rejoin")
    assert policy.roster(event).filter(pk=bot["id"]).exists()


def test_a_scanned_bot_is_claimed_once_and_only_from_its_address(ada, eve, visitor):
    found = enlist("Scanned", "198.51.100.10:6001", found_by_scan=True)
    assert "That is my bot" in ada.get("/join").text
    assert "That is my bot" not in visitor("198.51.100.1").get("/join").text
    assert eve.send(f"/api/bots/{found.pk}/claim").status_code == 403
    bot = ada.send(f"/api/bots/{found.pk}/claim").json()
    assert (bot["id"], bot["online"]) == (found.pk, True)
    assert ada.owns(bot)
    assert visitor("198.51.100.10").send(f"/api/bots/{found.pk}/claim").status_code == 403


def test_registering_at_a_scanned_address_makes_no_duplicate(ada):
    found = enlist("Scanned", "198.51.100.10:6001", found_by_scan=True)
    bot = ada.joined("Mine", url=" HTTP://198.51.100.10:6001/move#form ")
    assert (bot["id"], bot["name"], bot["dialect"]) == (found.pk, "Mine", "form")


def test_a_bot_moves_with_its_token_and_absorbs_what_the_scan_found_there(ada, visitor):
    bot = ada.joined(url="198.51.100.10:7000/x")
    enlist("ada", "198.51.100.11:7000/x", found_by_scan=True)
    renewed = visitor("198.51.100.11")
    renewed.send("/api/sign-in", code=bot["token"])
    assert 'value="http://198.51.100.11:7000/x"' in renewed.get(f"/bots/{bot['id']}").text
    renewed.send(f"/api/bots/{bot['id']}/move", url="198.51.100.11:7000/x")
    listed = policy.roster(None).filter(kind="http").values_list("pk", "pinned_ip")
    assert list(listed) == [(bot["id"], "198.51.100.11")]
    assert renewed.send(f"/api/bots/{bot['id']}/move", kind="socket").json()["kind"] == "socket"
    assert Bot.objects.get(pk=bot["id"]).key.startswith("socket:")


def test_a_bot_does_not_move_out_from_under_its_match(ada):
    bot = ada.joined(url="198.51.100.10:6001")
    match = ada.send("/api/matches", game="dynamite", players=[bot["player"], "house:rock"]).json()
    lease = Lease.objects.create(expires_at=timezone.now(), holder="a worker")
    Claim.objects.create(key="198.51.100.10:6001", lease=lease, match_id=match["id"], priority=1)
    assert "in a match" in ada.send(f"/api/bots/{bot['id']}/move", url="198.51.100.10:6002").json()["detail"]


def test_a_working_bot_plays_for_its_owner_only(ada, eve):
    bot = ada.joined()
    Bot.objects.update(online=True)
    ada.send(f"/api/bots/{bot['id']}", "patch", working=True)
    match = {"game": "dynamite", "players": [bot["player"], "house:rock"]}
    assert "being worked on" in eve.send("/api/matches", **match).json()["detail"]
    assert ada.send("/api/matches", **match, debug=True).status_code == 200


def test_a_new_version_is_declared_once_and_retiring_ends_its_casual_matches(ada):
    bot = ada.joined()
    for _ in range(2):
        assert ada.send(f"/api/bots/{bot['id']}/versions", after=1).json()["version"] == 2
    ada.send("/api/matches", game="dynamite", players=[bot["player"], "house:rock"])
    ada.send(f"/api/bots/{bot['id']}/retire")
    assert Match.objects.get().status == "void"
    assert not policy.roster(None).filter(pk=bot["id"]).exists()


@pytest.mark.parametrize("action", ["move", "versions", "retire", "rejoin", "code", "token"])
def test_the_owner_of_another_bot_may_do_nothing_with_this_one(ada, eve, action):
    bot = ada.joined()
    eve.joined("eve")
    assert eve.send(f"/api/bots/{bot['id']}/{action}").status_code == 403


def test_only_the_owner_sees_a_bots_address_token_and_kit(ada, eve):
    listener, caller = ada.joined(url="198.51.100.10:6001"), ada.joined("<b>x</b>")
    for bot, secret in ((listener, "198.51.100.10"), (caller, caller["token"])):
        assert secret in ada.get(f"/bots/{bot['id']}").text
        for path in (f"/bots/{bot['id']}", f"/api/bots/{bot['id']}", "/bots", "/join"):
            assert secret not in eve.get(path).text
            assert path.startswith("/api") or "<b>x" not in eve.get(path).text
    assert eve.get(f"/api/bots/{caller['id']}/kits/python").status_code == 403
    assert eve.get(f"/bots/{caller['id']}/editor").status_code == 403


def test_every_house_bot_has_a_page(client, database):
    for bot in Bot.objects.all():
        assert "house bot" in client.get(f"/bots/{bot.pk}").text
