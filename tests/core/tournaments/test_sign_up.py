"""Before the start: sign-up, the ready check, and how long it will take."""

import pytest
from django.utils import timezone

from arena.base.actors import OPERATOR, Actor
from arena.core.bots.models import Bot
from arena.core.tournaments import automatic_steps, entries, operations, timing
from arena.core.tournaments.history import entrants_of
from arena.core.tournaments.models import Tournament
from games.errors import Refusal
from tests.support.bots import SocketBot, plays, unused_url
from tests.support.roster import enlist
from tests.support.waiting import wait_for


def sign_up(tournament, bot):
    entries.register(Actor(bot_ids=frozenset([bot.pk])), tournament.pk, bot.pk)


def names(tournament):
    return [entrant.name for entrant in entrants_of(tournament)]


def after_its_time(tournament):
    Tournament.objects.filter(pk=tournament.pk).update(closes_at=timezone.now())
    return after_a_tick(tournament)


def after_a_tick(tournament):
    automatic_steps.on_tick()
    return Tournament.objects.get(pk=tournament.pk)


@pytest.fixture
def open_tournament(create):
    return lambda players=(), **plan: operations.open_sign_up(
        OPERATOR, create(players, start=False, **plan).pk, 600
    )


def test_owners_sign_up_during_the_window_and_it_then_starts_by_itself(open_tournament, connected_bot):
    tournament = open_tournament()
    ada, bob, late = map(connected_bot, ("ada", "bob", "late"))
    for bot in (ada, bob, ada):
        sign_up(tournament, bot)
    assert entries.open_for_sign_up() == [tournament]
    assert after_a_tick(tournament).status == "sign-up"
    assert (after_its_time(tournament).status, names(tournament)) == ("running", ["ada", "bob"])
    with pytest.raises(Refusal, match="is not open"):
        sign_up(tournament, late)
    with pytest.raises(Refusal, match="only the organiser can withdraw"):
        entries.unregister(Actor(bot_ids=frozenset([ada.pk])), tournament.pk, ada.pk)


def test_an_owner_takes_a_bot_out_and_the_seeds_close_up(open_tournament, connected_bot):
    tournament, ada, bob = open_tournament(), connected_bot("ada"), connected_bot("bob")
    sign_up(tournament, ada)
    sign_up(tournament, bob)
    with pytest.raises(Refusal, match="Only the bot's owner"):
        entries.unregister(Actor(bot_ids=frozenset([bob.pk])), tournament.pk, ada.pk)
    entries.unregister(Actor(bot_ids=frozenset([ada.pk])), tournament.pk, ada.pk)
    assert [(it.name, it.number) for it in entrants_of(tournament)] == [("bob", 1)]


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"game": "rpsls"}, "plays rpsls, not dynamite"),
        ({"approved": False}, "waits for the organiser's approval"),
        ({"banned": True}, "not on this event's roster"),
        ({"kind": "http", "key": "127.0.0.1:1"}, "admits only bots that connect out"),
    ],
)
def test_a_bot_that_may_not_enter_is_told_why(open_tournament, connected_bot, fields, cause):
    with pytest.raises(Refusal, match=cause):
        sign_up(open_tournament(connect_out_only=True), connected_bot("ada", **fields))


def test_with_too_few_signed_up_it_says_so_and_waits(open_tournament):
    tournament = after_its_time(open_tournament(["house:rock"]))
    assert (tournament.status, tournament.note) == (
        "draft",
        "It did not start, as fewer than 2 bots signed up.",
    )


def test_a_ready_check_starts_it_as_soon_as_the_last_bot_is_ready(open_tournament, connected_bot, record):
    ada = connected_bot("ada", working=True)
    tournament = after_its_time(open_tournament(["house:rock", ada.player], grace_seconds=600))
    assert after_a_tick(tournament).status == "ready-check"
    assert record(tournament)["waiting_for"] == "Waiting for ada (being worked on)."
    Bot.objects.update(working=False)
    assert after_a_tick(tournament).status == "running"


def test_when_the_grace_is_over_it_starts_without_those_not_ready(create, connected_bot, record):
    tournament = create(
        [connected_bot("ada", online=False).player, "house:rock", "house:random"], start=False
    )
    tournament = after_its_time(operations.hold_ready_check(OPERATOR, tournament.pk))
    assert (tournament.status, names(tournament)) == ("running", ["rock", "random"])
    assert record(tournament)["note"] == "Left out as not ready: ada."


def test_a_ready_check_calls_bots_that_were_given_by_url(arena):
    arena.start()
    with SocketBot(plays("rpsls", "ROCK")) as up:
        players = ["house:random", f"up={up.url}", f"down={unused_url()}"]
        made = arena.post("/api/tournaments", {"game": "rpsls", "players": players, "start": False})
        path = f"/api/tournaments/{made['id']}"
        arena.post(f"{path}/ready-check", {"seconds": 600})
        wait_for(lambda: arena.get(path)["waiting_for"] == "Waiting for down (offline).")
        arena.post(f"{path}/ready-check", {"seconds": 0})
        assert {it["name"] for it in arena.until_ended(path)["standings"]} == {"random", "up"}


def test_a_running_ladder_takes_sign_ups(create, connected_bot):
    ladder = create([], "ladder", options={"open": 0})
    sign_up(ladder, connected_bot("ada"))
    connected_bot("bob")
    assert names(after_a_tick(ladder)) == ["ada"]


def test_an_open_ladder_takes_in_whoever_comes_online_but_not_a_bot_that_was_withdrawn(create, connected_bot):
    ladder, ada = create([], "ladder"), connected_bot("ada")
    connected_bot("away", online=False), connected_bot("new", approved=False), connected_bot("bob")
    assert names(after_a_tick(ladder)) == ["ada", "bob"]
    assert ladder.matches.count() == 1
    entries.withdraw(OPERATOR, ladder.pk, ladder.entrants.get(bot=ada).pk)
    assert names(after_a_tick(ladder)) == ["ada", "bob"]
    with pytest.raises(Refusal, match="The organiser withdrew"):
        sign_up(ladder, ada)


@pytest.fixture
def slow_field(create):
    """Eight listening bots at up to 50 ms, for exactly 1000 rounds a match."""
    players = [enlist(f"p{n}", f"127.0.0.1:{7000 + n}", latency_ms=50 - n).player for n in range(8)]
    return create(players, start=False, settings={"points_to_win": 5000, "max_rounds": 1000})


def test_the_estimate_is_the_slowest_bots_total_call_time(slow_field):
    assert timing.estimate(slow_field, entrants_of(slow_field))["seconds"] == pytest.approx(
        7 * 1000 * 2 * 0.05, 0.01
    )


def test_offers_fit_the_minutes_given_and_use_most_of_them(slow_field):
    shorter, swiss = timing.offers(slow_field, entrants_of(slow_field), 6)
    assert (shorter["settings"]["max_rounds"], shorter["seconds"]) == (500, pytest.approx(350, 0.01))
    assert (swiss["format"], swiss["seconds"]) == ("swiss", pytest.approx(300, 0.01))
    [longer] = timing.offers(slow_field, entrants_of(slow_field), 40)
    assert longer["options"] == {"repeats": 3, "by_score": 0}
    assert timing.offers(slow_field, entrants_of(slow_field), 0.01) == []
