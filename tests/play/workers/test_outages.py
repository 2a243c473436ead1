from contextlib import ExitStack
from datetime import timedelta
from itertools import combinations

import pytest
from django.utils import timezone

from arena.base.actors import OPERATOR
from arena.base.bus.messages import CarryOn
from arena.base.calls.outages import Outages
from arena.base.calls.roll_call import to_all
from arena.base.web.room_watch import roll_caller
from arena.core.bots.models import Bot
from arena.core.bots.players import Player
from arena.core.matches.lifecycle import create_matches
from arena.core.matches.models import Claim, Match, Purpose, Seat
from arena.core.matches.records import public_match, stored_snapshot
from arena.features.joining.operations import rejoin, retire
from arena.play.workers import probing
from games.registry import get_game
from tests.support.bots import MISBEHAVIOURS, SocketBot, plays, unused_url
from tests.support.bots.server import firewalled
from tests.support.roster import enlist

SETTINGS = get_game("dynamite").read_settings({"max_rounds": 30, "deadline": 1})


@pytest.fixture
def servers(database):
    with ExitStack() as stack:
        yield [
            stack.enter_context(SocketBot(plays("dynamite", "ROCK"), f"127.0.0.{10 + n}")) for n in range(6)
        ]


def rated(*pairs):
    fields = {"game": "dynamite", "settings": SETTINGS, "purpose": Purpose.TOURNAMENT}
    return create_matches([(Match(**fields), [Player(bot.name, bot) for bot in pair]) for pair in pairs])


def listed(servers):
    return [enlist(f"bot {number}", server.url) for number, server in enumerate(servers)]


@pytest.mark.parametrize("how", ["hangs up", "never answers"])
def test_bots_that_fail_together_while_their_machines_answer_are_charged(servers, play, how):
    bots = listed(servers[:4])
    for server in servers:
        server.behaviour = MISBEHAVIOURS[how][0]
    rated(bots[:2], bots[2:])
    play()
    assert Seat.objects.filter(forfeited=True).count() == 4
    assert not Match.objects.filter(attempt__gt=0).exists()


@pytest.mark.parametrize("witness", ["another bot", "a lost address"])
def test_a_room_that_falls_silent_waits_until_the_organiser_carries_on(
    database, worker, play, monkeypatch, witness
):
    monkeypatch.setattr(roll_caller, "outages", Outages())
    with firewalled("127.0.0.20") as one, firewalled("127.0.0.21") as other:
        opponent = Bot.objects.get(game="dynamite", strategy="rock")
        if witness == "another bot":
            opponent = enlist("bob", other)
        else:
            monkeypatch.setattr(probing, "own_addresses", lambda: {"127.0.0.1", "127.0.0.2"})
            play(lambda: worker.loop.now > 0.2)
            monkeypatch.setattr(probing, "own_addresses", lambda: {"127.0.0.1"})
        [match] = rated([enlist("ada", one), opponent])
        play(lambda: worker.room.room_is_out)
        two_deadlines_later = worker.loop.now + 2 * SETTINGS["deadline"]
        play(lambda: worker.loop.now > two_deadlines_later)
        assert "network is out" in stored_snapshot(public_match(match.pk))["note"]
        to_all(CarryOn())
        play()
    assert match.seats.get(name="ada").forfeited


def test_one_silent_bot_is_no_outage(database, play):
    enlist("gone", unused_url("127.0.0.22"), last_seen=timezone.now() - timedelta(hours=1))
    with firewalled("127.0.0.20") as url:
        rated([enlist("ada", url), Bot.objects.get(game="dynamite", strategy="rock")])
        play()
    assert Seat.objects.filter(forfeited=True).count() == 1


def test_a_bot_that_retires_in_mid_match_forfeits_it(servers, play):
    servers[1].behaviour = plays("dynamite", "PAPER", delay=0.2)
    ada, bob = listed(servers[:2])
    [match] = rated([ada, bob])
    play(lambda: public_match(match.pk).rounds_played)
    retire(OPERATOR, ada.pk)
    rejoin(OPERATOR, ada.pk)
    play(lambda: not Claim.objects.exists())
    board = stored_snapshot(public_match(match.pk))
    assert board["status"] == "finished" and 0 < board["rounds_played"] < 30
    assert [(it["rank"], it["forfeit_reason"]) for it in board["players"]] == [(2, "it was retired"), (1, "")]


def test_bots_that_were_never_up_simply_forfeit(database, play):
    rated(*combinations([enlist(f"bot {number}", unused_url(), online=False) for number in range(4)], 2))
    play()
    assert Seat.objects.filter(forfeited=True).count() == 12
