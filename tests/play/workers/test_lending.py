"""A casual war holds a bot only while it asks it, so that nobody can keep a bot from other matches."""

import pytest

from arena.base.actors import OPERATOR
from arena.base.bus import feeds
from arena.core.bots.players import Player
from arena.core.matches.leases import borrow_idle
from arena.core.matches.lifecycle import create_matches
from arena.core.matches.models import Claim, Match, Purpose
from arena.core.matches.operations import start_match, step_match, stop_match
from arena.core.tournaments.operations import Plan, create_tournament
from games.registry import get_game
from tests.support.bots import SocketBot, plays
from tests.support.roster import enlist, guest, owner_of

pytestmark = pytest.mark.usefixtures("database")


@pytest.fixture
def servers():
    with (
        SocketBot(plays("attrition", 1), one_connection=True) as first,
        SocketBot(plays("attrition", 2), one_connection=True) as second,
    ):
        yield first, second


@pytest.fixture
def pair(servers):
    return [enlist(name, it.url, "attrition") for name, it in zip(("ada", "bob"), servers, strict=True)]


def stored(match):
    return Match.objects.get(pk=match.pk)


def war_with_an_empty_seat(bots, **fields):
    settings = get_game("attrition").read_settings({})
    war = Match(
        game="attrition", settings=settings, purpose=Purpose.IN_PERSON_GUEST, starter="guest", **fields
    )
    return create_matches([(war, [Player("nobody", None), *(Player(bot.name, bot) for bot in bots)])])[0]


def short_round_robin(bots):
    plan = Plan(settings={"soldiers": 5})
    return create_tournament(OPERATOR, "attrition", [bot.player for bot in bots], plan, at_once=True)


def test_a_battle_whose_person_never_answers_keeps_no_tournament_waiting(pair, play):
    war = war_with_an_empty_seat(pair, rounds_allowed=1)
    play(lambda: stored(war).status == "running")
    tournament = short_round_robin(pair)
    play(lambda: tournament.matches.finished().exists())
    assert stored(war).status == "running"
    assert not tournament.matches.filter(seats__faults__gt=0).exists()


def test_a_war_that_waits_for_a_person_blocks_no_visitors_play(pair, play):
    war = war_with_an_empty_seat(pair)
    play(lambda: stored(war).status == "running")
    visitors = start_match(guest("other"), "attrition", [bot.player for bot in pair], stepped=True)
    step_match(guest("other"), visitors.pk, after=0)
    play(lambda: stored(visitors).rounds_played == 1)
    assert stored(war).status == "running"


def test_two_paced_wars_take_turns_with_one_bot(pair, servers, play):
    players = [pair[0].player, "house:one-soldier"]
    wars = [start_match(guest(name), "attrition", players, {"soldiers": 4}, pace=1.5) for name in "ab"]
    play(lambda: all(stored(war).rounds_played for war in wars))
    assert {stored(war).status for war in wars} == {"running"}
    play()
    assert {stored(war).status for war in wars} == {"finished"}
    assert not Match.objects.filter(seats__faults__gt=0).exists()
    assert (len(servers[0].calls), Claim.objects.count()) == (8, 0)


def test_a_fallen_bot_is_let_go(pair, servers, play):
    for server in servers:
        server.behaviour = plays("attrition", 10_000)
    with SocketBot(plays("attrition", 1, delay=0.02)) as lasting:
        players = [*(bot.player for bot in pair), lasting.url, "house:one-soldier"]
        war = start_match(OPERATOR, "attrition", players, {"soldiers": 10_000})
        play(lambda: len(lasting.calls) > 2 and Claim.objects.count() == 1)
        assert stored(war).status == "running"
        assert Claim.objects.get().key.endswith(str(lasting.port))


def test_a_war_says_which_bot_it_waits_for_and_can_be_stopped_meanwhile(pair, worker, play, monkeypatch):
    notes = []
    monkeypatch.setattr(feeds, "is_watched", lambda topic: True)
    monkeypatch.setattr(feeds, "push", lambda topic, snapshot: notes.append(snapshot["note"]))
    war = start_match(guest(), "attrition", [pair[0].player, "house:one-soldier"], pace=1)
    play(lambda: worker.runners and not Claim.objects.exists())
    with borrow_idle([pair[0].key], 60):
        play(lambda: "Waiting for ada, busy in another match." in notes)
        stop_match(guest(), war.pk)
        play(lambda: not worker.runners)
    assert stored(war).status == "void"


@pytest.mark.parametrize(("debug", "battles"), [(True, 1), (False, 1000)], ids=["debug", "many steps"])
def test_a_stepped_war_that_could_last_long_gives_way_to_a_tournament(pair, servers, play, debug, battles):
    ada, bob = pair
    servers[0].behaviour = plays("attrition", 1, delay=1)
    war = start_match(
        owner_of(ada), "attrition", [ada.player, "house:one-soldier"], stepped=True, debug=debug
    )
    step_match(owner_of(ada), war.pk, after=0, rounds=battles)
    play(lambda: stored(war).status == "running")
    servers[0].behaviour = plays("attrition", 1)
    tournament = short_round_robin([ada, bob])
    play(lambda: tournament.matches.finished().exists())
    assert stored(war).status == "void"


def test_a_displaced_match_makes_no_further_call(play):
    with SocketBot(plays("dynamite", "ROCK", delay=0.5)) as slow:
        match = start_match(OPERATOR, "dynamite", [slow.url, "house:rock"])
        play(lambda: "POST /move" in slow.calls)
        stop_match(OPERATOR, match.pk)
        play(lambda: not Claim.objects.exists())
    assert slow.calls[-1] == "POST /move"
