from random import Random

import pytest

from games.competition.sequential import SequentialTest
from games.scouting.gain import gain_of


@pytest.mark.parametrize(("matches", "true_gain"), [(1, 0), (3, 0), (3, 0.2), (20, 0.2)])
def test_the_interval_holds_the_true_gain_in_wins(matches, true_gain):
    dice, held = Random(1), 0
    for _ in range(400):
        chances = [dice.choice((0, 0.1, 0.5, 0.8)) for _ in range(dice.choice((1, 4, 11)))]
        differences = [
            [(dice.random() < old + true_gain) - (dice.random() < old) for _ in range(matches)]
            for old in chances
        ]
        gain = gain_of(differences, 1)
        held += gain.low <= true_gain <= gain.high
    assert held >= 0.93 * 400


@pytest.mark.parametrize(("opponents", "matches"), [(1, 1), (1, 2), (1, 3), (1, 9), (11, 1), (11, 5)])
def test_the_interval_holds_the_true_gain_in_score(opponents, matches):
    dice = Random(2)
    gains = [
        gain_of([[dice.gauss(0, 40) for _ in range(matches)] for _ in range(opponents)]) for _ in range(400)
    ]
    assert sum(gain.verdict == "too close to call" for gain in gains) >= 0.93 * 400


def test_one_lucky_match_is_no_gain_and_a_newly_beaten_opponent_is():
    unchanged = [[0, 0, 0]] * 10
    assert gain_of([*unchanged, [1, 0, 0]], 1).verdict == "too close to call"
    assert gain_of([*unchanged, [1, 1, 1]], 1).verdict == "better"
    assert gain_of([*unchanged, [-1, -1, -1]], 1).verdict == "worse"


def test_a_comparisons_interval_agrees_with_its_verdict_and_holds_the_true_edge():
    dice, held = Random(3), 0
    for _ in range(40):
        test = SequentialTest()
        while test.verdict() == "undecided" and test.trials < 60:
            test.add(dice.choices((1, 0, -1), (6, 2, 2))[0])
        low, high = test.interval()
        assert (low >= 0) == (test.verdict() == "new")
        assert high - low < 1.3
        held += low <= 0.4 <= high
    assert held >= 38
