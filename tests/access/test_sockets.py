"""The rest of the table: what is served beside Django, on a real server."""

import contextlib
import json
import re

import pytest
from websockets.exceptions import ConnectionClosedError

from arena.base.layout import modules_named
from tests.access.routes import FEEDS, FOR_BOTS
from tests.access.walking import fill, leaks
from tests.access.world import PEOPLE
from tests.support.connected import PollingClient, SocketClient


def test_the_table_knows_every_socket():
    routes = [
        route
        for module in modules_named("sockets")
        for route in (*module.urlpatterns, *getattr(module, "http_urlpatterns", ()))
    ]
    listed = {re.sub(r"\{\w+\}", "*", path) for path in FEEDS + FOR_BOTS}
    assert {re.sub(r"<[\w:]+>", "*", f"/{route.pattern}") for route in routes} == listed


@pytest.mark.parametrize("who", PEOPLE)
def test_anyone_may_follow_a_feed_and_it_tells_no_secret(served, who):
    arena, world = served
    cookies = "; ".join(f"{name}={value}" for name, value in world.cookies[who].items())
    for path in fill(FEEDS, world.values):
        with arena.socket(path, origin=arena.url, additional_headers={"Cookie": cookies}) as feed:
            frame = feed.recv(30)
        assert json.loads(frame) and not leaks(world, "guest", frame), path


def test_a_feed_of_nothing_says_nothing_and_logs_no_error(served):
    arena, _ = served
    for path in {re.sub(r"\{\w+\}", "{}", path) for path in FEEDS if "{" in path}:
        for number in (0, 2**31, 10**30):
            with arena.socket(path.format(number)) as feed, contextlib.suppress(ConnectionClosedError):
                frame = json.loads(feed.recv(30))
                # A wall always has something on it.
                assert "slide" in frame if path.startswith("/ws/wall/") else list(frame) == ["changed"]
    assert "Traceback" not in arena.output


@pytest.mark.parametrize("connect", [SocketClient, PollingClient])
def test_only_a_bots_own_token_plays_as_it(served, connect):
    arena, world = served
    listening_bots_token = world.tokens["owner"]
    for wrong in ("wrong", "seat.1.0:forged", world.tokens["organiser"], listening_bots_token):
        with connect(arena, wrong) as stranger:
            stranger.expect("goodbye")
    with connect(arena, world.tokens["other owner"]) as bot:
        welcome = bot.expect("welcome")
    assert welcome["name"] == arena.get(f"/api/bots/{world.values['rival']}")["name"]


def test_the_server_prints_no_secret(served):
    arena, world = served
    arena.request("GET", f"/login/{world.tokens['organiser']}", token=world.tokens["owner"])
    assert not leaks(world, "guest", arena.output)
