import pytest

from arena.base.actors import OPERATOR
from arena.core.bots.players import Player
from arena.core.matches.leases import borrow_idle
from arena.core.matches.lifecycle import announce, create_matches
from arena.core.matches.models import Match, Purpose
from arena.core.matches.operations import start_match, step_match, stop_match
from arena.core.matches.records import public_match, stored_snapshot
from arena.play.workers import inline
from arena.play.workers.claims import Places
from games.registry import get_game
from tests.support.bots import SocketBot, plays, reply
from tests.support.roster import enlist, guest, owner_of

pytestmark = pytest.mark.usefixtures("database")

SHORT = {"max_rounds": 5}


def status(match):
    return Match.objects.get(pk=match.pk).status


def queue(*bots, game="dynamite", settings=SHORT, **fields):
    match = Match(game=game, settings=get_game(game).read_settings(settings), **fields)
    return create_matches([(match, [Player(bot.name, bot) for bot in bots])])[0]


def test_matches_that_share_a_bot_take_turns_however_its_url_is_spelt(play):
    with SocketBot(plays("dynamite", "ROCK")) as bot:
        for url in (bot.url, f"localhost:{bot.port}/", f"{bot.url}/move"):
            start_match(OPERATOR, "dynamite", [url, "house:rock"], SHORT)
        play()
    assert bot.calls == ["POST /start", *["GET /move", "POST /move"] * 5] * 3
    assert bot.most_calls_at_once == 1


def test_matches_with_free_bots_play_at_once(worker, play):
    with SocketBot(plays("dynamite", "ROCK")) as first, SocketBot(plays("dynamite", "ROCK")) as second:
        for bot in (first, second):
            start_match(OPERATOR, "dynamite", [bot.url, "house:rock"], pace=1)
        play(lambda: len(worker.runners) == 2)
    assert Match.objects.filter(status="running").count() == 2


def test_a_higher_match_takes_the_bot_and_the_lower_is_void_with_no_fault(play):
    with (
        SocketBot(plays("dynamite", "ROCK", delay=0.01)) as server,
        SocketBot(plays("dynamite", "ROCK")) as other,
    ):
        ada, bob = enlist("ada", server.url), enlist("bob", other.url)
        guests = start_match(guest(), "dynamite", [ada.player, "house:rock"])
        play(lambda: len(server.calls) > 3)
        owners = start_match(owner_of(ada), "dynamite", [ada.player, "house:rock"])
        play(lambda: server.calls.count("POST /start") == 2)
        scored = queue(ada, bob, purpose=Purpose.TOURNAMENT)
        play()
    assert [status(match) for match in (guests, owners, scored)] == ["void", "void", "finished"]
    assert "tournament" in public_match(owners.pk).note
    assert not Match.objects.filter(seats__faults__gt=0).exists()
    assert server.most_calls_at_once == 1


def test_a_lower_match_waits_while_a_higher_one_is_queued_for_its_bot(play):
    with SocketBot(plays("dynamite", "ROCK")) as first, SocketBot(plays("dynamite", "ROCK")) as second:
        ada, bob = enlist("ada", first.url), enlist("bob", second.url)
        with borrow_idle([bob.key], 60):
            scored = queue(ada, bob, purpose=Purpose.TOURNAMENT)
            guests = start_match(guest(), "dynamite", [ada.player, "house:rock"], SHORT)
            marker = start_match(OPERATOR, "dynamite", ["house:rock", "house:rock"], SHORT, pace=100)
            play(lambda: status(marker) == "finished")
            assert "ada, needed" in stored_snapshot(public_match(guests.pk))["note"]
        play()
    assert (status(scored), status(guests)) == ("finished", "finished")


def test_play_says_which_bot_is_busy_and_waits_for_it(play):
    with SocketBot(plays("attrition", 1)) as server:
        ada = enlist("ada", server.url, "attrition")
        server.behaviour = plays("attrition", 1, delay=3)
        busy = start_match(OPERATOR, "attrition", [ada.player, "house:one-soldier"])
        play(lambda: server.calls)
        server.behaviour = plays("attrition", 1)
        war = start_match(guest(), "attrition", [ada.player, "house:one-soldier"], stepped=True)
        step_match(guest(), war.pk, after=0)
        assert stored_snapshot(public_match(war.pk))["note"] == "Waiting for ada, busy in another match."
        with borrow_idle([ada.key], 5) as free:
            assert free == []
        stop_match(OPERATOR, busy.pk)
        play()
    assert public_match(war.pk).rounds_played == 1


def test_a_held_match_and_the_meeting_after_it_wait(play):
    with SocketBot(plays("dynamite", "ROCK")) as first, SocketBot(plays("dynamite", "ROCK")) as second:
        pair = enlist("ada", first.url), enlist("bob", second.url)
        held = queue(*pair, held=True)
        later = queue(*pair, after=held)
        free = queue(*pair)
        play(lambda: status(free) == "finished")
        assert (status(held), status(later)) == ("queued", "queued")
        Match.objects.update(held=False)
        announce([])
        play()
    assert (status(held), status(later)) == ("finished", "finished")


def test_two_bots_on_one_server_get_a_connection_for_each_call(play):
    with SocketBot(lambda request: reply("ROCK")) as server:
        start_match(OPERATOR, "dynamite", [f"{server.url}/a", f"{server.url}/b"], SHORT)
        play()
    assert server.connections == len(server.calls) == 22


def test_a_command_plays_only_its_own_matches_and_leaves_none_behind():
    servers = start_match(OPERATOR, "dynamite", ["house:rock", "house:rock"], SHORT)
    with inline.command_worker() as worker:
        own, slow = (
            start_match(OPERATOR, "dynamite", ["house:rock"] * 2, SHORT, pace=pace, reserved_for=worker.lease)
            for pace in (None, 0.1)
        )
        inline.play(worker, lambda: status(own) == "finished")
    assert (status(servers), status(slow)) == ("queued", "void")


def test_casual_matches_never_take_a_tournaments_place(worker, play, monkeypatch):
    monkeypatch.setattr(worker, "_at_once", Places(house_only=1, rated=1, casual=2))
    for _ in range(3):
        start_match(OPERATOR, "dynamite", ["house:rock"] * 2, pace=0.1)
    play(lambda: Match.objects.filter(status="running").count() == 2)
    with SocketBot(plays("dynamite", "ROCK")) as first, SocketBot(plays("dynamite", "ROCK")) as second:
        ladder = queue(enlist("ada", first.url), enlist("bob", second.url), purpose=Purpose.LADDER)
        play(lambda: status(ladder) == "finished")
    assert Match.objects.filter(status="running").count() == 2
