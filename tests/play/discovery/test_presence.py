from datetime import timedelta

import pytest
from django.utils import timezone

from arena.base.actors import OPERATOR
from arena.core.bots.models import Bot
from arena.core.matches.operations import start_match
from arena.core.tournaments.models import Entrant, Tournament
from arena.play.discovery import presence
from arena.play.discovery.operations import add_by_url
from arena.play.discovery.presence import recheck
from tests.support.bots import SocketBot, firewalled, plays, unused_url
from tests.support.bots.behaviours import never_answers

pytestmark = pytest.mark.usefixtures("database")

ROCK = plays("dynamite", "ROCK")


def recheck_everyone():
    Bot.objects.update(last_seen=None)
    recheck()


def online(bot):
    bot.refresh_from_db()
    return bot.online


@pytest.mark.parametrize("at_ping", [plays("dynamite", "ROCK", name="ada"), ROCK, never_answers])
def test_a_bot_that_went_away_comes_back_by_itself_with_or_without_a_ping(at_ping, monkeypatch):
    monkeypatch.setattr(presence, "SECONDS_TO_ANSWER", 0.5)
    with SocketBot(ROCK) as server:
        [bot] = add_by_url(OPERATOR, server.url, "dynamite")
    recheck_everyone()
    assert (online(bot), bot.latency_ms) == (False, None)
    with SocketBot(at_ping, port=server.port):
        recheck()
    assert online(bot)
    assert (bot.latency_ms is None) == (at_ping is never_answers)


def test_latency_follows_the_bot_which_is_left_alone_while_it_is_fresh():
    with SocketBot(ROCK) as server:
        [bot] = add_by_url(OPERATOR, server.url, "dynamite")
        server.behaviour = plays("dynamite", "ROCK", delay=0.3)
        Bot.objects.update(last_seen=None)
        recheck(), recheck()
    assert online(bot)
    assert bot.latency_ms >= 150
    assert len(server.requests) == 2


@pytest.mark.parametrize(("seconds_unseen", "stays"), [(11, True), (30, False)])
def test_one_unanswered_try_takes_nobody_offline(seconds_unseen, stays, monkeypatch):
    monkeypatch.setattr(presence, "SECONDS_TO_ANSWER", 0.2)
    with firewalled() as url:
        seen = timezone.now() - timedelta(seconds=seconds_unseen)
        bot = Bot.objects.create(kind="http", game="rps", url=url, key=url[7:], last_seen=seen)
        recheck()
    assert online(bot) == stays


def test_a_found_bot_is_offline_once_its_port_serves_another_game(lan):
    server = lan.player(1, "ada")
    lan.scan()
    server.behaviour = plays("dynamite", "ROCK", name="ada")
    recheck_everyone()
    assert not Bot.objects.get(kind="http").online


def test_a_bot_in_a_match_is_never_pinged_nor_is_its_server(play):
    with SocketBot(ROCK) as server:
        [bot] = add_by_url(OPERATOR, server.url, "dynamite")
        add_by_url(OPERATOR, f"{server.url}/other", "rps")
        server.requests.clear()
        match = start_match(OPERATOR, "dynamite", [bot.player, "house:rock"], {"max_rounds": 3}, pace=5)
        play(lambda: server.requests)
        recheck_everyone()
        play()
    assert server.calls == ["POST /start", *["GET /move", "POST /move"] * 3]
    assert match.seats.first().faults == 0


def test_a_bot_off_the_roster_is_pinged_only_while_it_is_entered_in_a_tournament():
    bot = Bot.objects.create(kind="http", game="rps", url=unused_url(), key="gone:1", unlisted=True)
    recheck()
    assert online(bot)
    Entrant.objects.create(
        tournament=Tournament.objects.create(game="rps", settings={}, options={}), bot=bot, number=1
    )
    recheck()
    assert not online(bot)


def add(client, **body):
    return client.post("/api/bots/by-url", body, content_type="application/json")


def test_the_organiser_adds_a_bot_by_its_url_once(organiser):
    with SocketBot(plays("dynamite", "ROCK", name="ada", prefix="/d")) as server:
        [first] = add(organiser, url=f" LOCALHOST:{server.port}/ping ").json()
        [again] = add(organiser, url=f"{server.url}/d/move#Form", game="Dynamite", name="Ada L").json()
    assert (first["name"], first["game"], first["url"]) == (
        "ada",
        "dynamite",
        f"http://localhost:{server.port}/d",
    )
    assert (again["id"], again["name"], again["dialect"]) == (first["id"], "Ada L", "form")


def test_a_bot_that_is_down_is_added_only_when_that_is_asked_for(organiser):
    url = unused_url()
    for body in ({}, {"game": "rps"}, {"offline": True}):
        assert "does not answer" in add(organiser, url=url, **body).json()["detail"]
    assert "dialect 'xml'" in add(organiser, url=f"{url}#xml", game="rps", offline=True).json()["detail"]
    assert [bot["online"] for bot in add(organiser, url=url, game="rps", offline=True).json()] == [False]


def test_a_bot_is_not_filed_under_a_game_that_its_ping_does_not_name(organiser):
    with SocketBot(plays("dynamite", "ROCK", name="ada")) as server:
        assert (
            "plays Dynamite, not Attrition"
            in add(organiser, url=server.url, game="attrition").json()["detail"]
        )


def test_a_guest_cannot_have_a_url_called(client):
    with SocketBot(ROCK) as server:
        assert add(client, url=server.url, game="rps").status_code == 403
    assert server.connections == 0
