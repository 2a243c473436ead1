import time
from contextlib import ExitStack
from datetime import timedelta
from itertools import combinations

import pytest
from django.utils import timezone

from arena.base.actors import OPERATOR
from arena.core.bots.models import Bot
from arena.core.bots.players import Player
from arena.core.matches.lifecycle import create_matches
from arena.core.matches.models import Absence, Claim, Match, Priority, Seat
from arena.core.matches.records import public_match, stored_snapshot
from arena.features.joining.operations import rejoin, retire
from arena.play.workers import outages
from games.registry import get_game
from tests.support.bots import MISBEHAVIOURS, SocketBot, on_moves, plays, unused_url
from tests.support.roster import enlist

SETTINGS = get_game("dynamite").read_settings({"max_rounds": 30, "deadline": 1})


@pytest.fixture
def servers(database):
    with ExitStack() as stack:
        yield [
            stack.enter_context(SocketBot(plays("dynamite", "ROCK"), f"127.0.0.{10 + n}")) for n in range(6)
        ]


def rated(*pairs):
    fields = {"game": "dynamite", "settings": SETTINGS, "rated": True, "priority": Priority.TOURNAMENT}
    return create_matches([(Match(**fields), [Player(bot.name, bot) for bot in pair]) for pair in pairs])


def listed(servers):
    return [enlist(f"bot {number}", server.url) for number, server in enumerate(servers)]


def fail(servers, how):
    for server in servers:
        server.behaviour = on_moves(MISBEHAVIOURS[how][0]) if how == "hangs up" else MISBEHAVIOURS[how][0]


def recover(servers):
    for server in servers:
        server.behaviour = plays("dynamite", "ROCK")


@pytest.mark.parametrize("matches", ["a full round robin", "only a final"])
def test_when_most_bots_fail_together_play_waits_and_nobody_is_charged(servers, play, matches):
    bots = listed(servers)
    first, *_ = rated(*(combinations(bots, 2) if matches == "a full round robin" else [bots[:2]]))
    fail(servers, "never answers")
    play(Absence.objects.exists)
    assert "network" in stored_snapshot(public_match(first.pk))["note"]
    recover(servers)
    play()
    assert set(Match.objects.values_list("status", "rounds_played")) == {("finished", 30)}
    assert not Seat.objects.filter(faults__gt=0).exists()


def test_half_the_bots_failing_is_their_own_fault(servers, play):
    bots = listed(servers)
    rated(*zip(bots[:3], bots[3:], strict=True))
    fail(servers[:3], "hangs up")
    play()
    assert set(Seat.objects.filter(forfeited=True).values_list("bot", flat=True)) == {
        bot.pk for bot in bots[:3]
    }
    assert not Match.objects.filter(attempt__gt=0).exists()


def test_bots_that_hang_up_together_have_shown_that_the_network_works(database, play):
    with ExitStack() as stack:
        servers = [
            stack.enter_context(SocketBot(MISBEHAVIOURS["hangs up"][0], "127.0.0.30")) for _ in range(4)
        ]
        bots = listed(servers)
        rated(bots[:2], bots[2:])
        play()
    assert Seat.objects.filter(forfeited=True).count() == 4


def test_bots_that_stay_away_while_their_machines_are_up_forfeit_in_the_end(servers, play, monkeypatch):
    monkeypatch.setattr(outages, "PATIENCE_WHILE_THEIR_MACHINES_ARE_UP", 1)
    [match] = rated(listed(servers[:2]))
    fail(servers, "never answers")
    play(Absence.objects.exists)
    play()
    assert Seat.objects.filter(forfeited=True).count() == 2 and not public_match(match.pk).attempt
    assert not Absence.objects.exists()


def test_a_bot_that_left_long_ago_is_no_reason_to_wait_for_a_silent_one(servers, play):
    enlist("gone", unused_url(), last_seen=timezone.now() - timedelta(hours=1))
    [match] = rated([*listed(servers[:1]), Bot.objects.get(game="dynamite", strategy="rock")])
    fail(servers, "never answers")
    play(lambda: Absence.objects.exists() or public_match(match.pk).ended)
    assert Seat.objects.filter(forfeited=True).count() == 1


def test_a_bot_that_fails_just_after_an_outage_cannot_have_its_match_voided(servers, play):
    Absence.objects.create(key="another bot", back_at=timezone.now())
    [match] = rated(listed(servers[:2]))
    servers[0].behaviour = MISBEHAVIOURS["hangs up"][0]
    play()
    assert public_match(match.pk).status == "finished"
    assert list(match.seats.values_list("forfeited", flat=True)) == [True, False]


def test_the_organiser_can_end_a_hold(servers, play):
    rated(listed(servers[:2]))
    fail(servers, "never answers")
    play(Absence.objects.exists)
    Absence.objects.all().delete()
    began = time.monotonic()
    play()
    assert Seat.objects.filter(forfeited=True).count() == 2
    assert time.monotonic() - began < outages.GRACE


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


def test_losing_an_address_is_an_outage_however_few_bots_play(servers, play, monkeypatch):
    monkeypatch.setattr(outages, "own_addresses", lambda: {"127.0.0.1", "127.0.0.2"})
    [warm_up] = rated(pair := listed(servers[:2]))
    play()
    monkeypatch.setattr(outages, "own_addresses", lambda: {"127.0.0.1"})
    fail(servers, "never answers")
    [match] = rated(pair)
    play(Absence.objects.exists)
    recover(servers)
    play()
    assert [public_match(each.pk).attempt for each in (warm_up, match)] == [0, 1]
    assert not Seat.objects.filter(faults__gt=0).exists()
