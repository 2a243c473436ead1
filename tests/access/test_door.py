"""With a door code, a guest who lacks it gets nothing from any route in the table."""

import pytest
from websockets.exceptions import ConnectionClosed, InvalidStatus

from arena.base.actors import OPERATOR
from arena.features.classes import door
from tests.access.routes import FEEDS, ROUTES
from tests.access.walking import Walker, fill, request_of
from tests.support.connected import PollingClient, SocketClient


def test_every_route_is_shut(world):
    door.set_code(OPERATOR, "open sesame")
    walker, answered = Walker(world), set()
    for row in ROUTES:
        method, path, body = request_of(row, world)
        outcome = walker.in_browser("guest", method, path, body)
        if outcome.changed or not (outcome.status == 403 and "door code" in outcome.text):
            answered.add("/".join(path.split("/")[: 2 + path.startswith("/admin/")]))
    assert answered == {"/login", "/class", "/admin/login"}


def test_every_feed_is_shut_and_those_that_were_open_close(served):
    arena, world = served

    def feed_for(who, path="/ws/room"):
        cookies = "; ".join(f"{name}={value}" for name, value in world.cookies[who].items())
        return arena.socket(path, origin=arena.url, additional_headers={"Cookie": cookies})

    def organiser_puts(path, **body):
        assert arena.request("PUT", path, body, world.tokens["organiser"]).ok

    with feed_for("guest") as guests, feed_for("owner", "/ws/announcement") as owners:
        assert "event" in guests.recv(30) and owners.recv(30) == '{"text":""}'
        organiser_puts("/api/room/door", code="open sesame")
        with pytest.raises(ConnectionClosed):
            while True:
                guests.recv(30)
        for connect in (SocketClient, PollingClient):
            with connect(arena, world.tokens["other owner"]) as bot:
                bot.expect("welcome")
                organiser_puts("/api/room/announcement", text=connect.__name__)
                assert bot.until("announcement")["message"] == f"The organiser says: {connect.__name__}"
                assert connect.__name__ in owners.recv(30)
    for path in fill(FEEDS, world.values):
        with pytest.raises(InvalidStatus):
            feed_for("guest", path)
        with feed_for("organiser", path) as one, arena.socket(f"{path}?door=opensesame") as other:
            assert one.recv(30) and other.recv(30)
    assert "Traceback" not in arena.output
