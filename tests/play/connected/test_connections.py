from contextlib import suppress

import psutil
import pytest
from websockets.exceptions import ConnectionClosed
from websockets.frames import Frame, Opcode

from tests.support.connected import PollingClient, SocketClient, enrol, last_fault, start_match
from tests.support.waiting import wait_for

TRANSPORTS = pytest.mark.parametrize("transport", [SocketClient, PollingClient])


def assert_dismissed(client, reason, retry=False):
    goodbye = client.until("goodbye")
    assert (goodbye["reason"], goodbye["retry"]) == (reason, retry)
    return goodbye["message"]


@TRANSPORTS
def test_only_a_bots_own_token_and_a_known_version_get_in(server, new_bot, transport):
    for token in ("", "nonsense", "seat.1.0:forged", server.token, "x" * 1000):
        with transport(server, token) as client:
            assert_dismissed(client, "token")
    with transport(server, new_bot().token, version=2) as client:
        assert "version 1" in assert_dismissed(client, "version")


def test_a_websocket_must_begin_with_hello(server):
    with server.socket("/ws/bot") as socket:
        socket.send('{"type":"ping"}')
        assert '"reason":"no-hello"' in socket.recv()
        with pytest.raises(ConnectionClosed):
            socket.recv()


@pytest.mark.parametrize(
    ("change", "words"),
    [("bot.tokens.all().delete()", "revoked"), ("bot.banned = True; bot.save()", "banned")],
)
def test_a_revoked_or_banned_bot_is_put_out_and_stays_out(server, new_bot, change, words):
    bots = {SocketClient: new_bot(), PollingClient: new_bot()}
    clients = [transport(server, bot.token) for transport, bot in bots.items()]
    for client in clients:
        client.expect("welcome")
    ids = [bot.id for bot in bots.values()]
    server.python(
        f"from arena.core.bots.models import Bot\nfor bot in Bot.objects.filter(pk__in={ids}): {change}"
    )
    for client in clients + [transport(server, bot.token) for transport, bot in bots.items()]:
        with client:
            assert words in assert_dismissed(client, "token" if "revoked" in words else "barred")


def test_a_pages_ticket_plays_as_the_bot_until_its_token_is_revoked(server, new_bot):
    bot = new_bot()
    find = f"from arena.core.bots.models import Bot\nbot = Bot.objects.get(pk={bot.id})\n"
    ticket = server.python(
        f"{find}from arena.play.connected.tickets import bot_ticket\nprint(bot_ticket(bot))"
    )
    with SocketClient(server, ticket) as client:
        assert client.expect("welcome")["name"] == bot.name
        server.python(f"{find}bot.tokens.all().delete()")
        assert_dismissed(client, "token")


def test_a_bot_of_an_earlier_event_is_told_how_to_enter_this_one(arena):
    [bot] = enrol(arena.start(), "rps", "ada")
    with SocketClient(arena, bot.token) as client:
        assert client.expect("welcome")["message"] == "Connected as ada."
    arena.post("/api/events", {"game": "dynamite"})
    with SocketClient(arena, bot.token) as client:
        assert "not on this event's roster" in client.expect("welcome")["message"]


def test_a_newer_connection_replaces_the_older(server, new_bot, connect):
    bot = new_bot()
    older, newer = connect(bot.token), connect(bot.token)
    assert_dismissed(older, "replaced")
    newer.send("ping", id="still here")
    assert newer.expect("pong")["request"] == "still here"


def test_the_roster_shows_who_is_connected_and_how_fast(server, new_bot, connect):
    bot = new_bot()
    client = connect(bot.token)
    client.send("ping")
    client.expect("pong")
    wait_for(lambda: bot.listing()["online"])
    client.close()
    wait_for(lambda: not bot.listing()["online"])
    assert bot.listing()["latency_ms"] is not None


def test_a_bot_that_an_outage_put_offline_is_back_once_it_is_heard_from(server, new_bot, connect):
    bot, latecomer = new_bot(), new_bot()
    client = connect(bot.token)
    wait_for(lambda: bot.listing()["online"])
    server.python(
        f"from arena.core.bots.models import Bot\nBot.objects.filter(pk={bot.id}).update(online=False)"
    )
    connect(latecomer.token)
    wait_for(lambda: latecomer.listing()["online"])
    assert not bot.listing()["online"]
    client.send("ping")
    client.expect("pong")
    wait_for(lambda: bot.listing()["online"])


def test_the_bots_of_a_web_process_that_died_go_offline(database):
    from django.utils import timezone

    from arena.base.signals import tick
    from arena.core.bots.models import Bot
    from arena.play.connected import presence
    from arena.play.connected.models import Presence

    lost, moved = (Bot.objects.create(name=name, game="rpsls", kind="socket", online=False) for name in "ab")
    presence.record("dead", {lost.pk: 0.002, moved.pk: None}, ())
    presence.heard_from([lost.pk, moved.pk])
    Presence.objects.update(expires_at=timezone.now())
    presence.record("alive", {moved.pk: None}, ())
    presence.record("dead", {}, [moved.pk])
    tick.send(None)
    assert list(Bot.objects.filter(kind="socket", online=True)) == [moved]


def test_nonsense_is_refused_and_the_connection_goes_on(new_bot, connect):
    client = connect(new_bot().token)
    for nonsense in (
        "ROCK",
        b"\xff\xfe",
        "[" * 3000,
        '{"type":"move","move":1e999}',
        '{"type":"shout"}',
        "null",
    ):
        client.send_text(nonsense)
        assert client.expect("refused")["reason"] == "unreadable"
    client.send("ping", id=1)
    assert client.expect("pong")["request"] == 1


def test_a_message_is_read_the_same_however_it_is_framed(server, new_bot):
    with SocketClient(server, new_bot().token) as client:
        client.expect("welcome")
        for length in range(100, 140):
            text = f'{{"type":"ping","id":"é{length}"}}'.ljust(length)
            client.send_text([text, text.encode(), [text[:9], text[9:]]][length % 3])
            assert client.expect("pong")["request"] == f"é{length}"


def test_a_message_that_is_too_large_is_a_fault_at_once(server, new_bot, connect):
    bot = new_bot()
    client = connect(bot.token)
    start_match(server, "rpsls", bot.player, "house:random", best_of=1, deadline=600)
    client.answer(client.first_turn(), "R" * 62_000)
    assert client.expect("refused")["reason"] == "too-large"
    assert client.expect("fault")["kind"] == "too-large"


def test_a_gigantic_frame_ends_the_connection_and_is_a_named_fault(server, new_bot):
    bot = new_bot()
    with SocketClient(server, bot.token) as client:
        path = start_match(server, "rpsls", bot.player, "house:random", best_of=1, deadline=600)
        turn = client.first_turn()
        with pytest.raises(ConnectionClosed):
            client.answer(turn, "R" * 5_000_000)
            client.receive()
    assert last_fault(server, path)["kind"] == "too-large"


def test_a_flood_is_cut_off_with_a_named_fault_in_bounded_memory(server, new_bot):
    flooder, bystander = new_bot(), new_bot("dynamite")
    web = psutil.Process(server.process.pid)
    with SocketClient(server, flooder.token) as client, SocketClient(server, bystander.token) as honest:
        path = start_match(server, "rpsls", flooder.player, "house:random", best_of=1, deadline=600)
        other = start_match(
            server, "dynamite", bystander.player, "house:rock", points_to_win=300, deadline=60
        )
        client.first_turn()
        before = web.memory_info().rss
        with suppress(ConnectionClosed):
            for _ in range(50_000):
                client.send_text('{"type":"ping"}'.ljust(4000))
        assert last_fault(server, path)["kind"] == "flood"
        assert web.memory_info().rss - before < 30_000_000
        assert honest.play("PAPER")["scores"] == [300, 0]
    assert server.until_ended(other)["players"][0]["faults"] == 0


def test_a_bot_that_floods_is_told_why_it_is_cut_off(server, new_bot):
    with SocketClient(server, new_bot().token) as client:
        client.expect("welcome")
        # In one write: the library drops what it has received if the socket closes while it is sending.
        client.socket.socket.sendall(Frame(Opcode.TEXT, b'{"type":"ping"}').serialize(mask=True) * 500)
        assert_dismissed(client, "flood", retry=True)


@pytest.mark.parametrize(
    "frames", [[b"\x89\x80mask"], [b"\x01\x80mask", b"\x00\x80mask"]], ids=["pings", "empty fragments"]
)
def test_a_flood_of_frames_that_make_no_message_is_cut_off(server, new_bot, frames):
    bot = new_bot()
    with SocketClient(server, bot.token) as client:
        path = start_match(server, "rpsls", bot.player, "house:random", best_of=1, deadline=600)
        client.first_turn()
        with suppress(OSError):
            client.socket.socket.sendall(frames[0] + frames[-1] * 100_000)
        assert last_fault(server, path)["kind"] == "flood"


def test_a_flood_of_polls_is_told_to_slow_down(server, new_bot):
    with PollingClient(server, new_bot().token) as client:
        client.expect("welcome")
        client.unsent = [b"{}"] * 200
        response = client.poll()
        assert response.status_code == 429 and response.json()["reason"] == "flood"


def test_a_bot_that_keeps_reconnecting_is_told_to_slow_down(server, new_bot):
    with PollingClient(server, new_bot().token) as client:
        assert any(client.poll().status_code == 429 for _ in range(1000))
