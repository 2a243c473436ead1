"""One slow bot adds at most two clocks to a round robin, and the organiser is warned of it."""

import pytest

from arena.base.actors import OPERATOR
from arena.core.bots.models import Bot, Kind
from arena.core.matches.transcripts import load_transcript
from arena.core.tournaments import slow_bots
from arena.core.tournaments.operations import Plan, create_tournament
from arena.core.tournaments.overview import Overview
from tests.support.bots import SocketBot, on_moves, plays
from tests.support.roster import enlist

pytestmark = pytest.mark.usefixtures("database")


def round_robin(players, *, start=True, **settings):
    return create_tournament(OPERATOR, "dynamite", players, Plan(settings=settings), at_once=start)


def test_a_bot_that_runs_out_of_time_twice_forfeits_the_rest_unplayed(play):
    with SocketBot(on_moves(plays("dynamite", "ROCK", delay=0.6))) as slow:
        players = [enlist("slow", slow.url).player, *["house:rock"] * 5]
        tournament = round_robin(players, clock=2, max_rounds=50)
        play()
        its = list(tournament.matches.filter(seats__name="slow").order_by("ended_at"))
        assert slow.calls.count("POST /start") == 2
        again = round_robin(players[:2], max_rounds=1)
        play()
    assert its[1].rounds_played > 0 == its[2].rounds_played
    reasons = [forfeit.reason for match in its for forfeit in load_transcript(match.pk).forfeits]
    assert reasons == ["its clock ran out"] * 2 + [slow_bots.FORFEIT_REASON] * 3
    assert all(match.seats.get(rank=1).name != "slow" for match in its)
    assert slow_bots.RULE in Overview(tournament).rules
    assert not again.matches.filter(seats__forfeited=True).exists()
    assert Bot.objects.get(name="slow").move_ms > 400


def test_the_plan_warns_of_a_clock_that_will_run_out(organiser):
    field = [
        Bot.objects.create(
            name=f"p{n}", game="dynamite", kind=Kind.SOCKET, capacity=100, latency_ms=30, move_ms=ms
        )
        for n, ms in enumerate([4500, 0, 0, 0, 0, 0])
    ]
    tournament = round_robin([bot.player for bot in field], start=False)
    estimate = organiser.get(f"/api/tournaments/{tournament.pk}/estimate").json()
    [warning] = estimate["warnings"]
    assert warning.startswith("p0 takes 4.5 s a round, so its clock will run out at about round 69 of")
    assert (estimate["slowest"], estimate["seconds"]) == (["p0"], pytest.approx(2 * 309, 0.02))
    assert "Without p0 it would take about 1 minute." in estimate["advice"]
    assert organiser.get(tournament.control_url).text.count(warning) == 2
