"""The usual mistakes of bots written for the Battlesnake API."""

import json
from random import Random

import pytest

from arena.base.addresses import parse_address
from arena.play.checks.report import examine
from arena.play.checks.trial import Subject
from games.registry import get_game
from tests.support.bots import SocketBot, reply, stand_in_lan, unused_url

GAME = get_game("snake")


def check(url):
    return examine(Subject(GAME, parse_address(url), "json", deadline=30), lambda address: True)


def battlesnake(**wrong):
    """A sound bot, but for the replies given, by the name of their path. `root` is `GET /`."""

    def behave(request):
        if (name := request.path[1:] or "root") in wrong:
            return wrong[name](json.loads(request.body)) if callable(wrong[name]) else wrong[name]
        if name != "move":
            return reply({"apiversion": "1"})
        state = json.loads(request.body)
        return reply({"move": GAME.house_bot("hermit")(state, Random(1)).move(state)})

    return behave


@pytest.mark.parametrize(
    ("wrong", "note"),
    [
        ({}, None),
        ({"root": reply(b"Hello")}, '{"apiversion": "1"}'),
        ({"root": reply({"apiversion": "1", "color": "red"})}, "Its colour is not shown"),
        ({"start": reply(b"", 404)}, "POST /start failed"),
        ({"end": reply(b"", 500)}, "POST /end failed"),
        ({"move": lambda state: reply({"move": "down" if state["turn"] else "up"})}, "up is y + 1"),
    ],
)
def test_a_mistake_that_does_not_stop_it_is_a_note(wrong, note):
    with SocketBot(battlesnake(**wrong)) as bot:
        report = check(bot.url)
    assert report["passed"]
    assert [note in each for each in report["notes"]] == ([True] if note else [])


@pytest.mark.parametrize(
    ("answer", "cure"),
    [
        (reply({"move": "Up"}), 'lower case: send "up"'),
        (reply(b"up"), 'send {"move": "up"}'),
        (reply(b"", 404), "Serve POST /move"),
    ],
)
def test_a_reply_that_is_no_move_fails(answer, cure):
    with SocketBot(battlesnake(move=answer)) as bot:
        [finding] = check(bot.url)["findings"]
    assert cure in finding["cure"]


def test_a_bot_on_the_other_usual_port_is_found_there():
    host = f"{stand_in_lan()}.1"
    with SocketBot(battlesnake(), host, 8080) as bot:
        [finding] = check(unused_url(host))["findings"]
    assert (finding["name"], bot.url in finding["cure"]) == ("Wrong port", True)
