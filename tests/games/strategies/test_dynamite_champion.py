from random import Random

import numpy as np
import pytest

from games.builtin.dynamite.champion import Market
from games.builtin.dynamite.game import GAME
from games.builtin.dynamite.regression import Regression
from games.table import play_out


def against(opponent, **settings):
    """The champion's score, the opponent's, and each round as (stake, own move, their move)."""
    referee = play_out(GAME, [GAME.house_bot("champion"), GAME.house_bot(opponent)], 1, **settings)
    stake, rounds = 1, []
    for own, theirs in referee.transcript.moves:
        rounds.append((stake, own, theirs))
        stake = stake + 1 if own == theirs else 1
    return *referee.state.scores, rounds


def test_it_waterbombs_dynamite_after_draws_and_stops_when_that_runs_out():
    *_, rounds = against("sapper")
    blasts = [number for number, (_, _, theirs) in enumerate(rounds) if theirs == "DYNAMITE"]
    assert sum(rounds[number][1] == "WATERBOMB" for number in blasts) > 85
    assert "WATERBOMB" not in {own for _, own, _ in rounds[blasts[-1] + 1 :]}


def test_against_dice_it_spends_its_sticks_on_big_pots_and_wastes_no_waterbombs():
    *_, rounds = against("random")
    stakes = [stake for stake, own, _ in rounds if own == "DYNAMITE"]
    assert 95 <= len(stakes) <= 100
    assert sum(stakes) / len(stakes) > 2.6
    assert sum(own == "WATERBOMB" for _, own, _ in rounds) <= 2


@pytest.mark.parametrize("sticks", [0, 1, 7])
def test_it_never_throws_a_stick_that_it_does_not_have(sticks):
    *_, rounds = against("random", points_to_win=60, dynamite_count=sticks)
    assert sum(own == "DYNAMITE" for _, own, _ in rounds) <= sticks


def test_with_dynamite_to_spare_it_throws_it_freely():
    own, theirs, _ = against("random", points_to_win=100, dynamite_count=1000)
    assert own > 10 * theirs


def test_a_stick_is_dearer_the_fewer_there_are_and_free_when_they_cannot_all_be_used():
    market = Market()
    assert market.price(10, 1000) > market.price(100, 1000) > market.price(500, 1000) > 0
    assert market.price(100, 50) == 0


def test_the_regression_finds_planted_chances():
    dice, regression = Random(1), Regression(np.ones(2))
    for _ in range(600):
        sign = dice.random() < 0.5
        regression.predict(np.array([1.0, sign]), 0)
        regression.learn(dice.random() < (0.9 if sign else 0.2))
    assert regression.predict(np.array([1.0, 1]), 0) == pytest.approx(0.9, abs=0.1)
    assert regression.predict(np.array([1.0, 0]), 0) == pytest.approx(0.2, abs=0.1)
