"""Forecasts for matches of exactly 1,000 rounds, which can be worked out by hand."""

import pytest

from arena.base.actors import OPERATOR
from arena.core.bots.models import Bot, Kind
from arena.core.matches.models import Match, Seat
from arena.core.tournaments import timing
from arena.core.tournaments.history import entrants_of
from arena.core.tournaments.operations import Plan, create_tournament
from arena.core.tournaments.overview import Overview
from tests.support.roster import enlist

pytestmark = pytest.mark.usefixtures("database")

THOUSAND_ROUNDS = {"points_to_win": 5000, "max_rounds": 1000}


def kits(count, **fields):
    usual = {"game": "dynamite", "kind": Kind.SOCKET, "capacity": 100, "latency_ms": 80}
    return [Bot.objects.create(name=f"kit {Bot.objects.count()}", **usual | fields) for _ in range(count)]


def listening(count, latency_ms=80):
    return [enlist(f"ear {n}", f"127.0.0.1:{7000 + n}", latency_ms=latency_ms) for n in range(count)]


def create(field, start=False, settings=THOUSAND_ROUNDS, **plan):
    players = [bot.player for bot in field]
    return create_tournament(OPERATOR, "dynamite", players, Plan(settings=settings, **plan), at_once=start)


@pytest.mark.parametrize(
    ("field", "plan", "seconds"),
    [
        (lambda: kits(20), {}, 80),
        (lambda: kits(20, capacity=10), {}, 2 * 80),
        (lambda: kits(20, capacity=1), {}, 19 * 80),
        (lambda: kits(19) + listening(1), {}, 19 * 160),
        (lambda: listening(6), {}, 5 * 160),
        (lambda: kits(59) + listening(1), {}, 59 * 160),
        (lambda: kits(19) + kits(1, move_ms=50), {}, 19 * 50),
        (lambda: kits(9) + kits(1, move_ms=300), {}, 9 * 300),
        (lambda: kits(16), {"format": "single-elimination"}, 4 * 80),
        (lambda: kits(15) + kits(1, move_ms=1100), {"format": "single-elimination"}, 2 * 300 * 1.18),
        (lambda: kits(4), {"pace": 2}, 500),
    ],
    ids=[
        "all at once",
        "two batches",
        "one at a time",
        "one listens",
        "all listen",
        "a large field is sampled",
        "one thinks a little",
        "one thinks long",
        "knockout",
        "a slow bot is knocked out",
        "paced",
    ],
)
def test_before_the_start(field, plan, seconds):
    assert Overview(create(field(), **plan)).seconds_left == pytest.approx(seconds, 0.01)


def test_during_play_it_goes_by_the_speed_and_the_scores_so_far():
    tournament = create(kits(6), start=True, settings={})
    Match.objects.update(status="running", rounds_played=200, seconds=30)
    Seat.unfiltered.filter(number=0).update(score=200)
    assert Overview(tournament).seconds_left == pytest.approx(800 * 0.15, 0.01)


def test_during_play_a_listening_bots_waiting_matches_count_at_its_real_speed():
    [ear] = listening(1, latency_ms=1)
    tournament = create([ear, *kits(4, latency_ms=1)], start=True)
    Match.objects.exclude(seats__bot=ear).update(status="finished", rounds_played=1000, seconds=2)
    Match.objects.filter(pk=Match.objects.played_by(ear.pk).first().pk).update(
        status="running", rounds_played=400, seconds=40
    )
    assert Overview(tournament).seconds_left == pytest.approx(60 + 3 * 100, 0.01)


def test_during_play_waiting_matches_are_expected_to_be_as_long_as_those_so_far():
    [ear] = listening(1, latency_ms=50)
    tournament = create([ear, *kits(12)], start=True)
    Match.objects.exclude(seats__bot=ear).update(status="finished", rounds_played=500, seconds=40)
    assert Overview(tournament).seconds_left == pytest.approx(12 * 50, 0.03)


def test_the_advice_names_the_bots_that_set_the_length_and_what_would_shorten_it():
    tournament = create(kits(8, latency_ms=30) + listening(2, latency_ms=30))
    estimate = timing.estimate(tournament, entrants_of(tournament))
    assert set(estimate["slowest"]) == {"ear 0", "ear 1"}
    reason, remedy = estimate["advice"].split(". ")
    assert reason.endswith("set the length, at up to 60 ms a round and one match at a time")
    assert "connected out" in remedy and remedy.endswith("about 30 seconds.")
    assert estimate["warnings"] == []
