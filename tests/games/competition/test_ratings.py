import math
import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from games.competition import ratings
from tests.benchmarks.strength.ratings import FIELDS, coverage

seats = st.tuples(st.integers(0, 5), st.integers(1, 3))
results = st.lists(st.lists(seats, min_size=2, max_size=5), max_size=30)


def fitted(players, matches):
    return ratings.fit(ratings.tally(players, matches))


def beats(winner, loser, times=1):
    return [[(winner, 1), (loser, 2)]] * times


@pytest.mark.parametrize("field", FIELDS, ids=lambda field: field.title)
def test_the_intervals_cover_known_strengths_about_95_times_in_100(field):
    covered, miscalled = coverage(field, events=120, seed=1)
    assert 0.93 <= covered <= 0.975
    assert miscalled < 0.01


@settings(max_examples=60, derandomize=True, deadline=None)
@given(results, st.randoms(use_true_random=False))
def test_the_order_of_matches_and_seats_changes_nothing(matches, dice: random.Random):
    shuffled = [dice.sample(match, len(match)) for match in dice.sample(matches, len(matches))]
    one, other = fitted(6, matches), fitted(6, shuffled)
    assert [one.rating(n) for n in range(6)] == [other.rating(n) for n in range(6)]
    assert one.points.mean() == pytest.approx(ratings.AVERAGE)


def test_odds_of_ten_to_one_are_400_points():
    fit = fitted(2, beats(0, 1, 10_000) + beats(1, 0, 1000))
    assert fit.points[0] - fit.points[1] == pytest.approx(400, abs=0.5)
    # The textbook error of a log odds ratio, halved, since each is rated against their mean.
    margin = 1.96 * math.sqrt(1 / 10_000 + 1 / 1000) * ratings.POINTS_PER_STRENGTH / 2
    assert fit.rating(0).margin == pytest.approx(margin, rel=0.01)


def test_two_draws_count_as_a_win_and_a_loss():
    drawn = fitted(2, beats(0, 1, 5) + [[(0, 1), (1, 1)]] * 2)
    assert drawn.points == pytest.approx(fitted(2, beats(0, 1, 6) + beats(1, 0)).points)


def test_tied_winners_of_a_table_stand_level_and_above_the_third():
    fit = fitted(4, [[(0, 1), (1, 1), (2, 3), (3, 4)]] * 5)
    assert fit.points[0] == pytest.approx(fit.points[1])
    assert fit.points[1] > fit.points[2] > fit.points[3]


def test_a_long_chain_of_unbeaten_records_keeps_its_order_and_stays_finite():
    fit = fitted(30, [match for n in range(29) for match in beats(n, n + 1, 2000)])
    assert list(fit.points) == sorted(fit.points, reverse=True)
    assert all(math.isfinite(value) for n in range(30) for value in fit.rating(n))


def test_one_win_is_too_close_to_call_and_twenty_are_not():
    assert fitted(2, beats(0, 1)).too_close_to_call(0, 1)
    assert not fitted(2, beats(0, 1, 20)).too_close_to_call(0, 1)


def test_groups_that_never_met_are_told_apart_and_not_ranked_against_each_other():
    fit = fitted(4, beats(0, 1, 900) + beats(1, 0, 100) + beats(2, 3, 600) + beats(3, 2, 400))
    assert fit.groups[0] == fit.groups[1] != fit.groups[2] == fit.groups[3]
    assert fit.too_close_to_call(0, 2)
    assert not fit.too_close_to_call(2, 3)


def test_a_bot_in_two_seats_plays_one_match_and_learns_nothing_from_itself():
    tally = ratings.tally(2, [[(0, 1), (0, 2), (1, 3)]])
    assert tally.matches.tolist() == [1, 1]
    assert tally.wins.tolist() == [[0, 2], [0, 0]]


def test_no_matches_give_no_ratings():
    assert fitted(0, []).points.size == 0


def test_a_double_forfeit_is_two_losses_and_moves_no_rating():
    both_lose = [[(0, ratings.FORFEITED), (1, ratings.FORFEITED)]]
    tally = ratings.tally(2, both_lose)
    assert (tally.losses.tolist(), tally.draws.sum(), tally.wins.sum()) == ([[0, 1], [1, 0]], 0, 0)
    assert fitted(2, beats(0, 1, 3) + both_lose * 9).rating(0) == fitted(2, beats(0, 1, 3)).rating(0)
