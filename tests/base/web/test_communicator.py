"""The sockets need nothing from the server but ASGI, so they also run under Channels' test communicator."""

from asgiref.sync import async_to_sync
from channels.testing import WebsocketCommunicator

from arena.base import bus
from arena.base.bus import feeds
from arena.base.bus.feeds import Topic
from arena.core.accounts.tokens import issue_owner_token
from arena.core.bots.models import Bot


async def opened(path):
    from arena.entry.asgi import application

    socket = WebsocketCommunicator(application, path, headers=[(b"host", b"localhost")])
    socket.scope["client"] = ("127.0.0.1", 1)
    assert (await socket.connect(30))[0]
    return socket


def test_a_viewer_gets_each_new_state(database):
    async def watch():
        viewer = await opened("/ws/ratings")
        assert "changed" in await viewer.receive_json_from(30)
        feeds.push(Topic.RATINGS, {1: "a key that is no string"})
        assert await viewer.receive_json_from(30) == {"1": "a key that is no string"}
        await viewer.disconnect()

    bus.connect(bus.deliver)
    try:
        async_to_sync(watch)()
    finally:
        bus.connect(None)


def test_a_bot_is_welcomed_and_answered(database, monkeypatch):
    from arena.play.connected.database_sync import DatabaseSync

    monkeypatch.setattr(DatabaseSync, "wake", lambda self: None)
    token = issue_owner_token(Bot.objects.create(name="ada", game="rpsls", kind="socket"))

    async def converse():
        bot = await opened("/ws/bot")
        await bot.send_json_to({"type": "hello", "version": 1, "token": token})
        assert (await bot.receive_json_from(30))["name"] == "ada"
        await bot.send_json_to({"type": "ping", "id": 7})
        assert await bot.receive_json_from(30) == {"type": "pong", "request": 7}
        await bot.disconnect()

    async_to_sync(converse)()
