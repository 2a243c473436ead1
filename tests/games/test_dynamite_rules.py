from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.games.scripts import last_frame, match, new_referee, play, seeded

R, P, S, D, W = MOVES = "ROCK", "PAPER", "SCISSORS", "DYNAMITE", "WATERBOMB"
WINS = {(R, S), (S, P), (P, R), (D, R), (D, P), (D, S), (W, D), (R, W), (P, W), (S, W)}


@pytest.mark.parametrize(("first", "second"), list(product(MOVES, MOVES)))
def test_every_pair_of_moves(first, second):
    assert match("dynamite", (first, second)).state.scores == (
        (first, second) in WINS,
        (second, first) in WINS,
    )


def test_after_two_draws_a_round_is_worth_three_and_the_next_one():
    referee = match("dynamite", (R, R), (W, W))
    assert last_frame(referee)["stake"] == 3
    assert play(referee, (P, R)).state.scores == (3, 0)
    assert play(referee, (R, P)).state.scores == (3, 1)


def test_the_first_to_the_target_wins_and_may_overshoot_it():
    referee = match("dynamite", (R, P), (R, R), (R, R), (P, R), points_to_win=2)
    assert (referee.over, referee.state.scores, referee.ranks()) == (True, (3, 1), [1, 2])


def test_with_no_winner_after_the_last_round_it_is_a_draw_whatever_the_score():
    referee = match("dynamite", (P, R), (P, R), max_rounds=2)
    assert (referee.over, referee.state.scores, referee.ranks()) == (True, (2, 0), [1, 1])


def test_the_target_reached_in_the_last_round_is_a_win():
    assert match("dynamite", (R, P), (R, P), max_rounds=2, points_to_win=2).ranks() == [2, 1]


def test_dynamite_in_a_drawn_round_is_spent():
    assert last_frame(match("dynamite", (D, D), (D, R)))["dynamite"] == (98, 99)


def test_dynamite_beyond_the_supply_is_scored_told_and_marked_as_a_waterbomb():
    referee = match("dynamite", (D, R), (D, D), dynamite_count=1)
    frame = last_frame(referee)
    assert (frame["moves"], frame["scores"], frame["substituted"]) == ((W, D), (2, 0), [True, False])
    assert referee.rules.report(referee.state, 1) == W
    assert referee.fault_counts == [0, 0]


def test_a_waterbomb_by_choice_is_not_marked_as_substituted():
    assert last_frame(match("dynamite", (W, D), dynamite_count=0))["substituted"] == [False, True]


def test_the_briefing_names_the_opponent_and_the_default_settings():
    assert new_referee("dynamite").rules.briefing(0, ["ada", "ABC123"]) == {
        "opponentName": "ABC123",
        "pointsToWin": 1000,
        "maxRounds": 2000,
        "dynamiteCount": 100,
    }


@seeded
@given(
    rounds=st.lists(st.tuples(*[st.sampled_from(MOVES)] * 2), min_size=1, max_size=60),
    sticks=st.integers(0, 5),
)
def test_every_round_is_a_point_won_or_at_stake_and_seats_are_alike(rounds, sticks):
    state = match("dynamite", *rounds, dynamite_count=sticks).state
    assert sum(state.scores) + state.stake - 1 == len(rounds)
    assert state.dynamite == tuple(max(0, sticks - moves.count(D)) for moves in zip(*rounds, strict=True))
    swapped = match("dynamite", *(moves[::-1] for moves in rounds), dynamite_count=sticks).state
    assert swapped.scores == state.scores[::-1]
