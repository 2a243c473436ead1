import pytest

from games.competition.sequential import SequentialTest, Verdict
from tests.benchmarks.strength.sequential import simulate


@pytest.mark.parametrize("chance", [0.5, 0.2])
def test_equal_bots_are_seldom_told_apart_though_every_trial_is_looked_at(chance):
    shares, _ = simulate(chance, chance, runs=40)
    assert shares[Verdict.NEW] + shares[Verdict.OLD] <= 0.05


def test_a_bot_with_an_edge_of_the_margin_is_seldom_called_level_or_worse():
    shares, _ = simulate(0.15, 0.05, runs=40)
    assert shares[Verdict.LEVEL] + shares[Verdict.OLD] <= 0.05


@pytest.mark.parametrize(("new", "old", "better"), [(0.7, 0.3, Verdict.NEW), (0.1, 0.4, Verdict.OLD)])
def test_a_clearly_better_bot_is_found_soon(new, old, better):
    shares, trials = simulate(new, old, runs=30)
    assert shares[better] == 1
    assert trials < 60


@pytest.mark.parametrize(("outcome", "trials", "verdict"), [(1, 9, "new"), (-1, 9, "old"), (0, 61, "level")])
def test_the_same_outcome_every_time(outcome, trials, verdict):
    test = SequentialTest()
    while test.verdict() == Verdict.UNDECIDED:
        test.add(outcome)
    assert (test.trials, test.verdict()) == (trials, verdict)
