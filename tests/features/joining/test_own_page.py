"""A bot's page tells its owner what is in the way, and offers nothing that would be refused."""

import html
import re

import pytest

from arena.base.actors import OPERATOR, Actor
from arena.core.accounts.tokens import issue_owner_token
from arena.core.bots.models import Bot
from arena.core.events.models import Room
from arena.core.matches.models import Match
from arena.core.matches.operations import rerun_match, start_match
from arena.features.kits.catalogue import get_kit
from arena.features.kits.writing import write_kit
from arena.features.training.sparring.operations import start_gauntlet, stop_gauntlet
from games.registry import all_games
from tests.support.records import new_bot
from tests.support.roster import owner_of


@pytest.fixture
def ada(database):
    return new_bot("ada")


@pytest.fixture
def other_device(ada, client):
    """Signed in as ada's owner, but not the visitor who started her matches."""
    client.defaults["HTTP_AUTHORIZATION"] = f"Bearer {issue_owner_token(ada)}"
    return client


def test_a_waiting_gauntlet_names_and_links_what_it_waits_for_which_any_device_can_stop(ada, other_device):
    debug = start_match(owner_of(ada), "dynamite", [ada.player, "house:rock"], debug=True)
    gauntlet = start_gauntlet(owner_of(ada), "dynamite", ada.player)
    bout = gauntlet.bouts.first().match
    for path in (gauntlet.get_absolute_url(), bout.get_absolute_url(), f"/bots/{ada.pk}"):
        page = other_device.get(path).text
        assert f'href="/matches/{debug.pk}"><b>Debug match {debug.pk}</b>' in page
        assert f'data-call="POST /api/matches/{debug.pk}/stop"' in page
    assert other_device.post(f"/api/matches/{debug.pk}/stop").json()["status"] == "void"


def test_the_owner_of_another_bot_can_stop_nothing(ada, other_device):
    bob = new_bot("bob")
    match = start_match(owner_of(bob), "dynamite", [bob.player, "house:rock"], debug=True)
    assert other_device.post(f"/api/matches/{match.pk}/stop").status_code == 403


@pytest.mark.parametrize(("capacity", "status"), [(1, "void"), (30, "paused")])
def test_a_paused_rerun_gives_way_to_a_new_match_if_the_bot_holds_only_one(ada, capacity, status):
    Bot.objects.filter(pk=ada.pk).update(capacity=capacity)
    players = [ada.player, "house:rock"]
    rerun = rerun_match(owner_of(ada), start_match(owner_of(ada), "dynamite", players, debug=True).pk)
    start_match(Actor("a phone", "127.0.0.7", bot_ids=frozenset([ada.pk])), "dynamite", players)
    assert Match.objects.get(pk=rerun.pk).status == status


def test_a_stopped_gauntlet_leaves_no_rows_among_the_recent_matches(ada, other_device):
    stop_gauntlet(OPERATOR, start_gauntlet(OPERATOR, "dynamite", ada.player).pk)
    assert "It has played no match yet" in other_device.get(f"/bots/{ada.pk}").text


@pytest.mark.parametrize(
    "flags", [{}, {"retired": True}, {"approved": False}, {"hidden": True}, {"banned": True}]
)
@pytest.mark.parametrize("registration_open", [True, False])
def test_no_button_leads_only_to_a_refusal(ada, other_device, flags, registration_open):
    Bot.objects.filter(pk=ada.pk).update(**flags)
    Room(registration_open=registration_open).save()
    page = other_device.get(f"/bots/{ada.pk}").text
    for link in set(re.findall(r'<a class="button[^"]*" href="([^"]+)"', page)):
        assert other_device.get(html.unescape(link), follow=True).status_code == 200, link
    for route in re.findall(r'data-call="POST ([^"]+/(?:gauntlets|rejoin))"', page):
        body = {"game": ada.game, "player": ada.player}
        assert other_device.post(route, body, "application/json").status_code == 200, route
    assert ("Sign out on this device" in page) == ("banned" not in flags)


@pytest.mark.parametrize("game", all_games().values(), ids=all_games())
def test_the_rules_show_the_kits_function_before_any_http_and_go_with_it_to_an_assistant(
    client, database, game
):
    rules = (game.folder / "rules.md").read_text("utf-8")
    kit = write_kit(get_kit(game, "python"), game, "my bot", "http://ARENA", "TOKEN")
    signature = re.search(r"^def \w+\(.*\):$", rules, re.MULTILINE)
    assert signature[0] in kit
    assert "HTTP" not in rules[: signature.start()]
    text = client.get(f"/join/{game.slug}/python.txt").text
    assert rules in text and kit[: kit.index("# ---- The rest")].rstrip() in text
    assert "The rest talks" not in text
