import json
import threading
from types import SimpleNamespace

import pytest
from django.conf import settings

from arena.base.actors import OPERATOR
from arena.base.adapters import Adapter
from arena.base.addresses import program_of
from arena.core.bots import policy
from arena.core.bots.models import Bot
from arena.core.bots.players import read_players
from arena.core.events.models import Event, Room
from arena.core.matches.leases import borrow_idle
from arena.core.matches.models import Claim, Lease
from arena.core.matches.operations import start_match
from arena.play.discovery import operations, scanning
from games.registry import get_game
from tests.support.bots import MISBEHAVIOURS, firewalled, plays, reply
from tests.support.own_network import ip, own_network
from tests.support.server import Arena
from tests.support.waiting import wait_for

pytestmark = pytest.mark.usefixtures("database")


def roster(*fields):
    bots = policy.roster(Room.get().event).filter(kind="http").order_by("url", "game")
    return list(bots.values_list(*fields, flat=len(fields) == 1))


def held_until(gate, behaviour):
    return lambda request: gate.wait(60) and behaviour(request)


def test_two_machines_with_one_name_are_two_players_however_often_they_are_scanned(lan):
    first, second = lan.player(1, "ada"), lan.player(2, "ada")
    lan.serve(3, lambda request: reply(b"<html>a printer</html>"))
    lan.scan()
    state = lan.scan()
    assert roster("name", "url", "online") == [("ada", first.url, True), ("ada", second.url, True)]
    assert state == {
        "status": "done",
        "probed": 6,
        "total": 6,
        "found": 2,
        "networks": [f"{lan.network}, port 6001"],
        "advice": [],
    }
    assert not Claim.objects.exists()
    assert not Lease.objects.exists()


def test_answers_that_share_an_id_are_one_player(lan):
    lan.player(1, "ada", id="x"), lan.player(2, "ada by cable", id="x")
    assert [lan.scan()["found"] for _ in range(3)] == [1, 1, 1]
    assert len(roster("url")) == 1


@pytest.mark.parametrize(("other_name", "players"), [("ada", 1), ("bob", 2)])
def test_on_the_arenas_own_addresses_one_port_and_name_is_one_player(lan, monkeypatch, other_name, players):
    monkeypatch.setattr(scanning, "own_addresses", lambda: frozenset({lan.ip(1), lan.ip(2)}))
    lan.player(1, "ada"), lan.player(2, other_name)
    assert [lan.scan()["found"] for _ in range(2)] == [players] * 2
    assert len(set(roster("key"))) == len(roster("key")) == players


def test_bots_on_one_port_of_two_loopback_aliases_are_two_bots_however_they_are_named(lan, monkeypatch):
    loopback = Adapter(frozenset({"127.0.0.1", lan.ip(1), lan.ip(2)}), virtual=False)
    monkeypatch.setattr("arena.base.addresses.adapters", lambda: {"lo": loopback})
    urls = [lan.player(1, "ada").url, lan.player(2, "bob").url]
    lan.scan()
    found = list(Bot.objects.filter(kind="http").order_by("name"))
    assert [player.bot for player in read_players(get_game("attrition"), urls, OPERATOR)] == found
    assert [bot for url in urls for bot in operations.add_by_url(OPERATOR, url)] == found
    assert roster("name", "url") == [("ada", urls[0]), ("bob", urls[1])]
    assert [program_of(f"{bot.key}/prefix") for bot in found] == [bot.key for bot in found]


def test_a_server_is_a_player_in_each_game_that_it_names(lan):
    bot = lan.player(1, "ada", games={"dynamite": "/dynamite", "attrition": ""})
    lan.scan()
    assert roster("game", "url") == [("attrition", bot.url), ("dynamite", f"{bot.url}/dynamite")]


def test_players_appear_as_they_answer_and_a_late_comer_gets_one_more_scan(lan, monkeypatch):
    monkeypatch.setattr(scanning, "SECONDS_TO_ANSWER", 60)
    gate = threading.Event()
    quick = lan.player(1, "quick")
    lan.serve(2, held_until(gate, plays("attrition", 1, name="slow")))
    operations.start_scan()
    wait_for(lambda: operations.scan_state()["probed"] == 5)
    assert (roster("name"), operations.scan_state()["status"]) == (["quick"], "scanning")
    lan.player(3, "late")
    for _ in range(5):
        operations.start_scan()
    gate.set()
    lan.await_scan()
    assert roster("name") == ["quick", "slow", "late"]
    assert quick.calls == ["GET /ping"] * 2


def test_silent_and_hostile_machines_hide_nobody(lan, monkeypatch):
    monkeypatch.setattr(scanning, "SECONDS_TO_ANSWER", 1)
    for machine, name in enumerate(["never answers", "endless body", "deep nesting", "redirect"], 1):
        lan.serve(machine, MISBEHAVIOURS[name][0])
    lan.enter_context(firewalled(lan.ip(5), 6001))
    lan.player(6, "ada")
    assert (lan.scan()["status"], roster("name")) == ("done", ["ada"])


@pytest.mark.parametrize(
    ("setting", "status", "advice"),
    [(None, "done", "0.0.0.0"), ("off", "off", "off"), ("lan", "failed", "no network")],
)
def test_finding_nobody_says_what_to_check(lan, monkeypatch, setting, status, advice):
    monkeypatch.setenv("ARENA_SCAN", setting or lan.network)
    state = lan.scan()
    assert state["status"] == status
    assert advice in " ".join(state["advice"])


def test_a_bot_keeps_its_row_when_it_renames_itself_or_goes_away(lan):
    bot = lan.player(1, "ada")
    lan.scan()
    [pk] = roster("pk")
    bot.behaviour = plays("attrition", 1, name="ada 2")
    lan.scan()
    bot.stop()
    lan.scan()
    assert roster("pk", "name", "online") == [(pk, "ada 2", False)]


def test_a_scan_undoes_nothing_that_the_organiser_or_an_owner_did(lan):
    bots = [lan.player(machine, f"bot {machine}") for machine in (1, 2, 3, 4)]
    lan.scan()
    changes = [{"name": "polite"}, {"owner": "someone", "name": "mine"}, {"banned": True}, {"retired": True}]
    for bot, change in zip(bots, changes, strict=True):
        Bot.objects.filter(url=bot.url).update(**change)
    bots[1].behaviour = plays("attrition", 1, name="another name")
    lan.scan()
    assert roster("name") == ["polite", "mine"]


@pytest.mark.parametrize(
    ("owner", "stops", "moves"), [("", True, True), ("", False, False), ("someone", True, False)]
)
def test_an_id_moves_only_a_bot_that_has_left_and_that_nobody_owns(lan, owner, stops, moves):
    old = lan.serve(2, plays("attrition", 1, name="ada", id="x", delay=0.1))
    lan.scan()
    Bot.objects.filter(kind="http").update(owner=owner)
    [pk] = roster("pk")
    new = lan.player(1, "ada", id="x")
    if stops:
        old.stop()
    lan.scan()
    assert roster("pk", "url") == [(pk, new.url if moves else old.url)]


def test_a_bot_first_played_by_its_url_keeps_its_record(lan):
    bot = lan.player(1, "ada")
    match = start_match(OPERATOR, "attrition", [bot.url, "house:all-in"])
    lan.scan()
    assert roster("pk", "name") == [(match.seats.first().bot_id, "ada")]


def test_a_scan_is_no_way_round_approval_or_closed_registration(lan):
    event = Event.objects.create(name="Cup", game="attrition", needs_approval=True)
    Room.objects.create(event=event)
    lan.player(1, "ada")
    lan.scan()
    Room.objects.update(registration_open=False)
    lan.player(2, "bob")
    lan.scan()
    assert list(Bot.objects.filter(kind="http").values_list("name", "approved", "event")) == [
        ("ada", False, event.pk)
    ]


def test_a_server_in_a_match_is_counted_but_not_called(lan):
    bot = lan.player(1, "ada", games={"dynamite": "/dynamite"})
    lan.scan()
    with borrow_idle(roster("key"), 60):
        assert lan.scan()["found"] == 1
    assert len(bot.requests) == 1


def test_no_match_can_take_a_bot_while_it_is_pinged(lan):
    bot = lan.player(1, "ada")
    lan.scan()
    gate = threading.Event()
    bot.behaviour = held_until(gate, bot.behaviour)
    operations.start_scan()
    wait_for(lambda: len(bot.requests) == 2)
    assert list(Claim.objects.values_list("key", flat=True)) == roster("key")
    gate.set()
    lan.await_scan()


def test_the_server_scans_as_it_starts_and_when_a_guest_asks_and_the_command_agrees(lan, tmp_path):
    ada = lan.player(1, "ada")
    with (
        Arena(tmp_path / "home", ARENA_SCAN=lan.network) as arena,
        arena.start().socket("/ws/scan") as viewer,
    ):

        def await_found(count):
            while (state := json.loads(viewer.recv(30)))["status"] != "done" or state["found"] != count:
                pass

        await_found(1)
        bob = lan.player(2, "bob")
        arena.request("GET", "/")
        guest = {"X-CSRFToken": arena.http.cookies[settings.CSRF_COOKIE_NAME]}
        assert arena.http.post(f"{arena.url}/api/scan", headers=guest).ok
        await_found(2)
        assert [bot["name"] for bot in arena.get("/api/bots") if bot["kind"] == "http"] == ["ada", "bob"]
        assert arena.run_json("scan") == [
            {"name": "ada", "url": ada.url, "game": "attrition"},
            {"name": "bob", "url": bob.url, "game": "attrition"},
        ]
        ada.stop()
        arena.post("/api/scan")
        await_found(1)
        lan.player(1, "ada")
        wait_for(lambda: all(bot["online"] for bot in arena.get("/api/bots")))


@pytest.mark.parametrize(("system", "named"), [("darwin", True), ("linux", False)])
def test_on_a_mac_a_scan_that_is_given_no_route_names_the_permission(database, monkeypatch, system, named):
    """The route makes every call fail with EHOSTUNREACH, as macOS does."""
    monkeypatch.setattr(scanning, "sys", SimpleNamespace(platform=system))
    monkeypatch.setenv("ARENA_SCAN", "10.9.9.0/29,127.0.0.1")
    with own_network():
        ip("route add unreachable 10.9.9.0/29")
        operations.start_scan()
        state = wait_for(lambda: (state := operations.scan_state())["status"] != "scanning" and state)
    advice = " ".join(state["advice"])
    assert ("Local Network" in advice, "firewall" in advice) == (named, not named)


def test_during_an_event_a_scan_adds_no_bot_of_another_game(lan):
    Room.objects.create(event=Event.objects.create(name="Cup", game="dynamite"))
    lan.player(1, "ada")
    lan.scan()
    assert roster("name") == []
