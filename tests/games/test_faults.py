from dataclasses import replace
from math import inf

import pytest

from games.builtin.rpsls.rules import BEATS
from games.faults import Failure, Fault
from games.referee import Referee
from games.registry import get_game
from tests.games.scripts import TIMEOUT, match, new_referee, play


def fail_to_start(referee, *seats):
    for seat in seats:
        referee.fault(seat, "start", 5.0, TIMEOUT)
    referee.settle()
    return referee


def test_a_faulted_wager_is_one_soldier():
    assert match("attrition", (None, 5)).state.moves == (1, 5)


def test_a_faulted_dynamite_move_is_a_waterbomb_and_is_told_as_one():
    referee = match("dynamite", (None, "DYNAMITE"))
    assert (referee.state.moves, referee.state.scores) == (("WATERBOMB", "DYNAMITE"), (1, 0))
    assert referee.rules.report(referee.state, 1) == "WATERBOMB"


@pytest.mark.parametrize("move", BEATS)
def test_a_faulted_rpsls_pick_is_null_and_lost_and_is_told_as_a_beaten_one(move):
    referee = match("rpsls", (None, move))
    assert (referee.state.moves, referee.state.scores) == ((None, move), (0, 1))
    assert referee.rules.report(referee.state, 1) in BEATS[move]
    assert referee.rules.report(referee.state, 0) == move


def test_two_faulted_rpsls_picks_are_a_tie_and_each_side_is_still_told_a_move():
    referee = match("rpsls", (None, None))
    assert referee.state.scores == (0, 0)
    assert referee.rules.report(referee.state, 0) in BEATS


def test_a_fault_is_stored_with_its_round_kind_time_and_reply():
    referee = match("dynamite", ("ROCK", "ROCK"))
    referee.fault(1, "move", 0.25, Failure("no-move", "Send ROCK.", "GET /move", "Rock"))
    assert referee.transcript.faults == [
        Fault(2, 1, "move", 0.25, "no-move", "Send ROCK.", "GET /move", "Rock")
    ]
    assert referee.fault_counts == [0, 1]


def test_faulted_reports_are_recorded_and_never_forfeit():
    referee = new_referee("dynamite")
    for _ in range(10):
        play(referee, ("ROCK", "PAPER")).fault(0, "report", 0.0, TIMEOUT)
    assert (referee.over, referee.fault_counts) == (False, [10, 0])
    assert referee.last_faults[0].round == 10


def test_three_faulted_moves_in_a_row_forfeit_but_a_good_move_starts_the_count_again():
    bad, good = (None, "ROCK"), ("ROCK", "ROCK")
    referee = match("dynamite", bad, bad, good, bad, bad)
    assert not referee.over
    assert play(referee, bad).over
    assert referee.forfeits[0] == (6, 0, "3 faulted moves in a row")


def test_a_forfeit_loses_whatever_the_score():
    referee = match("dynamite", *[("PAPER", "ROCK")] * 9, *[(None, "ROCK")] * 3)
    assert referee.ranks() == [2, 1]


def test_a_forfeit_in_the_last_round_is_no_draw():
    assert match("dynamite", *[(None, "ROCK")] * 3, max_rounds=3).ranks() == [2, 1]


@pytest.mark.parametrize(("slug", "score"), [("rpsls", 3), ("dynamite", 1000)])
def test_a_failed_start_forfeits_and_gives_the_opponent_a_winning_score(slug, score):
    referee = fail_to_start(new_referee(slug), 0)
    assert (referee.over, referee.rounds_played) == (True, 0)
    assert (referee.state.scores, referee.ranks()) == ((0, score), [2, 1])


@pytest.mark.parametrize("slug", ["attrition", "dynamite", "rpsls"])
def test_if_both_forfeit_both_lose(slug):
    assert fail_to_start(new_referee(slug), 0, 1).ranks() == [2, 2]
    assert match(slug, *[(None, None)] * 3).ranks() == [2, 2]


def test_the_clock_gains_a_tenth_of_a_second_a_move_so_a_slow_network_never_empties_it():
    referee = new_referee("dynamite", clock=1)
    for _ in range(500):
        referee.resolve(("ROCK", "ROCK"), (100, 0))
    assert not referee.over
    assert referee.clocks == pytest.approx([1, 51])


def test_only_the_seat_that_was_asked_gains_time():
    referee = new_referee("four", clock=10)
    referee.resolve((3, None), (600, 0))
    assert referee.clocks == [9.5, 10]
    assert referee.transcript.milliseconds == [(600, 0)]


def test_an_empty_clock_forfeits_once_the_round_is_scored():
    referee = new_referee("dynamite", clock=10)
    referee.resolve(("ROCK", "ROCK"), (10_099, 0))
    assert not referee.over
    referee.resolve(("PAPER", "ROCK"), (102, 0))
    assert (referee.over, referee.state.scores[0], referee.ranks()) == (True, 2, [2, 1])
    assert referee.forfeits[0].reason == "its clock ran out"


def test_each_seat_may_start_with_a_clock_of_its_own():
    game = get_game("dynamite")
    referee = Referee(game, game.read_settings({}), 2, clocks=(inf, 1))
    referee.resolve(("ROCK", "ROCK"), (10**9, 1200))
    assert list(referee.forfeits) == [1]


def test_a_game_may_declare_its_deadline_and_that_faults_never_forfeit():
    game = replace(get_game("rps"), deadline=0.5, faults_forfeit=False)
    settings = game.read_settings({"throws": 6})
    assert settings == {"throws": 6, "deadline": 0.5}
    referee = fail_to_start(Referee(game, settings, 2), 0)
    for _ in range(6):
        referee.fault(0, "move", 600, TIMEOUT)
        referee.resolve((None, "ROCK"), (600_000, 0))
    assert (referee.rounds_played, referee.forfeits, referee.fault_counts) == (6, {}, [7, 0])


def test_a_forfeited_army_drops_below_those_that_fell_in_that_battle_and_the_war_goes_on():
    referee = match(
        "attrition",
        (None, 1, 1, 1, 1, 1, 1),
        (None, 1, 1, 1, 1, 99, 99),
        (None, 98, 98, 1, 2, None, None),
    )
    assert referee.state.scores == (0, 0, 0, 97, 96, 0, 0)
    assert referee.state.to_move == (3, 4)
    assert referee.ranks() == [5, 3, 3, 1, 2, 6, 6]


def test_an_army_that_failed_to_start_ranks_below_one_that_forfeited_in_the_first_battle():
    referee = fail_to_start(new_referee("attrition", 4, clock=1), 0)
    referee.resolve((None, 1, 1, 2), (0, 2000, 0, 0))
    assert referee.ranks() == [4, 3, 2, 1]
