"""A bot that holds many matches and turns out to be slow is given one at a time."""

from types import SimpleNamespace

import pytest

from arena.core.bots.models import Bot
from arena.play.workers.speeds import Speeds
from arena.play.workers.states import State
from games.transcript import Transcript
from tests.play.workers.test_capacity import bots, claim_all, round_robin

pytestmark = pytest.mark.usefixtures("database")


def after_a_round(match, milliseconds):
    """Stands in for the match's runner. `milliseconds` is by bot."""
    seats = list(match.seats.all())
    transcript = Transcript([("ROCK", "ROCK")], [tuple(milliseconds.get(seat.bot, 1) for seat in seats)])
    referee = SimpleNamespace(transcript=transcript, rounds_played=1)
    lines = dict.fromkeys(range(2))
    return SimpleNamespace(
        match=match, seats=seats, referee=referee, stored=(0, 0, 0, 0), lines=lines, state=State.ASKING
    )


@pytest.mark.parametrize(
    ("seconds_a_round", "taken", "surplus"),
    [(1.5, [300] * 8, 4), (1.5, [1, 1, 1, 900, 1, 1, 1, 1], 0), (0.3, [300] * 40, 0)],
    ids=["it thinks", "one hiccup", "its moves overlap, so it is the network"],
)
def test_only_steady_thinking_costs_a_bot_its_other_matches(seconds_a_round, taken, surplus):
    ada, *others = bots(*[100] * 6)
    round_robin([ada, *others])
    matches, speeds, most = claim_all(), Speeds(), 0
    for number, milliseconds in enumerate(taken):
        runners = [after_a_round(match, {ada: milliseconds}) for match in matches]
        speeds.observe(runners, number * seconds_a_round)
        speeds.store(number * seconds_a_round)
        most = max(most, len(speeds.surplus(runners)))
    assert most == surplus
    assert [Bot.objects.get(pk=it.pk).at_once for it in (ada, others[0])] == [1 if surplus else 100, 100]
