"""Bots that are found on their game's usual ports, by a call of that game's own."""

import pytest

from arena.base.actors import OPERATOR
from arena.core.bots.models import Bot, Kind
from arena.core.events.models import Event, Room
from arena.play.discovery import operations
from arena.play.discovery.presence import recheck
from tests.support.bots import SocketBot, reply

pytestmark = pytest.mark.django_db(transaction=True)


def battlesnake(**about):
    return lambda request: reply({"apiversion": "1", **about}) if request.path == "/" else reply(b"", 404)


def open_event(game):
    Room(event=Event.objects.create(name="Dojo", game=game)).save()


def roster():
    return sorted(Bot.objects.filter(kind=Kind.HTTP).values_list("name", "game", "online"))


@pytest.mark.parametrize("game", [None, "attrition"])
def test_the_ports_are_left_alone_for_other_games(lan, game):
    if game:
        open_event(game)
    bot = lan.enter_context(SocketBot(battlesnake(), lan.ip(1), 8000))
    assert lan.scan()["total"] == 6
    assert bot.connections == 0


def test_battlesnakes_are_found_and_other_servers_are_not(lan):
    open_event("snake")
    lan.enter_context(SocketBot(battlesnake(author="Ada\x1b"), lan.ip(1), 8080))
    lan.enter_context(SocketBot(battlesnake(author=""), lan.ip(2), 8000))
    lan.enter_context(SocketBot(lambda request: reply({"apiversion": "1", "name": "x"}), lan.ip(3), 6001))
    lan.enter_context(SocketBot(lambda request: reply(b"<html>A router</html>"), lan.ip(4), 8080))
    state = lan.scan()
    assert state["networks"] == [f"{lan.network}, port 6001, and also 8000 and 8080"]
    assert roster() == [(name, "snake", True) for name in ("Ada", "snake-2-8000", "snake-3-6001")]


def test_a_found_battlesnake_is_online_until_its_port_serves_something_else(lan):
    open_event("snake")
    bot = lan.enter_context(SocketBot(battlesnake(author="Ada"), lan.ip(1), 8000))
    lan.scan()
    for behaviour, online in [(bot.behaviour, True), (lambda request: reply(b"Hello"), False)]:
        bot.behaviour = behaviour
        Bot.objects.update(last_seen=None)
        recheck()
        assert roster() == [("Ada", "snake", online)]


def test_a_battlesnake_is_added_by_its_url_alone():
    with SocketBot(battlesnake(author="Ada")) as bot:
        operations.add_by_url(OPERATOR, bot.url)
    assert roster() == [("Ada", "snake", True)]
