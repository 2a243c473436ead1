import pytest
from hypothesis import given
from hypothesis import strategies as st

from games.errors import Refusal
from games.registry import get_game
from tests.games.scripts import last_frame, match, new_referee, play, seeded


@pytest.mark.parametrize(
    ("wagers", "armies"),
    [
        ((10, 5, 3), (103, 95, 97)),
        ((5, 3), (99, 97)),
        ((10, 10, 3), (90, 90, 97)),
        ((100, 99), (2, 1)),
        ((100, 1), (100, 99)),
        ((100, 100), (0, 0)),
    ],
)
def test_the_worked_examples(wagers, armies):
    assert match("attrition", wagers).state.scores == armies


def test_every_pair_of_wagers_from_twelve_soldiers():
    for low in range(1, 13):
        assert match("attrition", (low, low), soldiers=12).state.scores == (12 - low, 12 - low)
        for high in range(low + 1, 13):
            winner, loser = 12 - low + min(high - low, low), 12 - low
            assert match("attrition", (high, low), soldiers=12).state.scores == (winner, loser)
            assert match("attrition", (low, high), soldiers=12).state.scores == (loser, winner)


def test_the_board_is_told_who_won_and_what_they_claimed():
    frame = last_frame(match("attrition", (5, 10, 3)))
    assert (frame["winner"], frame["survivors"], frame["claimed"]) == (1, 5, 8)
    assert frame["ranks"] == [3, 1, 2]


def test_a_tie_below_the_largest_wager_does_not_stop_the_winner():
    assert match("attrition", (20, 5, 5)).state.scores == (105, 95, 95)


@pytest.mark.parametrize(("sent", "scored"), [(0, 1), (-7, 1), (101, 100), (10**9, 100)])
def test_a_wager_out_of_range_is_clamped_and_is_no_fault(sent, scored):
    referee = match("attrition", (sent, 50))
    assert referee.state.moves == (scored, 50)
    assert referee.fault_counts == [0, 0]


def test_a_fallen_army_is_not_asked_and_its_move_is_null():
    referee = match("attrition", (100, 100, 1, 1))
    assert referee.state.to_move == (2, 3)
    assert play(referee, (50, None, 2, 1)).state.moves == (None, None, 2, 1)


def test_the_living_rank_by_soldiers_and_the_fallen_by_battles_survived():
    referee = match("attrition", (100, 100, 1, 1, 1, 2), (None, None, 99, 99, 1, 1))
    assert referee.state.scores == (0, 0, 0, 0, 98, 97)
    assert referee.state.survived == (0, 0, 1, 1, 2, 2)
    assert referee.ranks() == [5, 5, 3, 3, 1, 2]


def test_armies_that_fall_together_with_none_left_share_first_place():
    referee = match("attrition", (100, 100, 1, 1), (None, None, 99, 99))
    assert referee.over
    assert referee.ranks() == [3, 3, 1, 1]


def test_the_war_ends_when_one_army_is_left():
    referee = match("attrition", (100, 100, 1))
    assert referee.over
    assert referee.ranks() == [2, 2, 1]


def test_a_question_holds_the_other_living_armies_in_seat_order():
    referee = match("attrition", (3, 100, 100, 1, 2))
    question = referee.rules.question(referee.state, 3)
    assert (question["soldiers"], question["armies"]) == (99, [97, 98])


@pytest.mark.parametrize("seats", [1, 201])
def test_a_war_takes_two_to_two_hundred_armies(seats):
    get_game("attrition").check_seats(200)
    with pytest.raises(Refusal, match="2 to 200"):
        get_game("attrition").check_seats(seats)


@seeded
@given(seats=st.integers(2, 9), soldiers=st.integers(1, 60), dice=st.randoms(use_true_random=True))
def test_the_total_falls_in_every_battle_and_only_the_winner_can_gain(seats, soldiers, dice):
    referee = new_referee("attrition", seats, soldiers=soldiers)
    while not referee.over:
        before = referee.state.scores
        after = referee.resolve(tuple(dice.randint(-2, soldiers + 2) for _ in before))
        assert sum(after.scores) < sum(before)
        for seat, army in enumerate(after.scores):
            assert army > 0 if seat == after.winner else army == before[seat] - (after.moves[seat] or 0) >= 0
    assert sum(map(bool, referee.state.scores)) <= 1


@seeded
@given(wagers=st.lists(st.integers(1, 100), min_size=2, max_size=8), dice=st.randoms(use_true_random=True))
def test_no_seat_is_better_than_another(wagers, dice):
    order = dice.sample(range(len(wagers)), len(wagers))
    scores = match("attrition", wagers).state.scores
    assert match("attrition", [wagers[seat] for seat in order]).state.scores == tuple(
        scores[s] for s in order
    )
