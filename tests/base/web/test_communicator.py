"""The sockets need nothing from the server but ASGI, so they also run under Channels' test communicator."""

import asyncio

from asgiref.sync import async_to_sync
from channels.testing import WebsocketCommunicator

from arena.base import bus
from arena.base.actors import OPERATOR
from arena.base.bus import feeds
from arena.base.bus.feeds import Topic
from arena.base.bus.messages import Changed
from arena.base.database import in_thread
from arena.base.web import viewers
from arena.core.matches.models import Match
from arena.core.matches.operations import start_match


async def opened(path):
    from arena.entry.asgi import application

    socket = WebsocketCommunicator(application, path, headers=[(b"host", b"localhost")])
    socket.scope["client"] = ("127.0.0.1", 1)
    assert (await socket.connect(30))[0]
    return socket


def run_on_the_bus(watch):
    bus.connect(bus.deliver)
    try:
        async_to_sync(watch)()
    finally:
        bus.connect(None)


def test_a_viewer_gets_each_new_state(database):
    async def watch():
        viewer = await opened("/ws/ratings")
        assert "changed" in await viewer.receive_json_from(30)
        feeds.push(Topic.RATINGS, {1: "a key that is no string"})
        assert await viewer.receive_json_from(30) == {"1": "a key that is no string"}
        await viewer.disconnect()

    run_on_the_bus(watch)


def test_viewers_who_will_fetch_a_page_are_told_in_turn_and_all_get_the_last_state_once(
    database, monkeypatch
):
    monkeypatch.setattr(viewers, "SECONDS_BETWEEN_VIEWERS", 0.3)

    async def watch():
        crowd = [await opened("/ws/ratings") for _ in range(3)]
        for viewer in crowd:
            await viewer.receive_json_from(30)
        for number in (1, 2):
            feeds.push(Topic.RATINGS, {"number": number})
        await asyncio.sleep(0.01)
        assert sum(not viewer.output_queue.empty() for viewer in crowd) == 1
        for viewer in crowd:
            assert await viewer.receive_json_from(30) == {"number": 2}
        for viewer in crowd:
            assert await viewer.receive_nothing()
            await viewer.disconnect()

    run_on_the_bus(watch)


def test_the_front_page_hears_of_a_match_without_waiting_for_its_next_look(database, monkeypatch):
    monkeypatch.setattr(viewers, "SECONDS_BETWEEN_READS", 600)
    monkeypatch.setattr(viewers, "LONGEST_BETWEEN_READS", 600)

    async def watch():
        viewer = await opened("/ws/front")
        assert "Nothing has been played" in (await viewer.receive_json_from(30))["html"]
        match = await in_thread(start_match, OPERATOR, "rps", ["house:rock", "house:random"])
        await in_thread(lambda: Match.objects.filter(pk=match.pk).update(status="running"))
        bus.to_web(Changed([Topic.MATCHES]))
        assert f"/matches/{match.pk}" in (await viewer.receive_json_from(30))["html"]
        await viewer.disconnect()

    run_on_the_bus(watch)
