"""Whom a ladder pairs, and how it ranks."""

from games.competition.formats.fixtures import Entrant, Fixture
from tests.games.competition.made_up import duel, make


def test_a_third_rest_and_those_with_the_fewest_matches_play():
    due = make("ladder", 9, "dynamite").due([duel(1, 2, 1, 0), duel(3, 4, 1, 0)])
    assert due == [Fixture("2", 2, (5, 6)), Fixture("3", 3, (7, 8)), Fixture("4", 4, (9, 1))]


def test_matches_in_play_count_towards_the_two_thirds():
    ladder = make("ladder", 6, "dynamite")
    playing = [Fixture("1", 1, (1, 2))]
    assert ladder.due(playing) == [Fixture("2", 2, (3, 4))]
    assert ladder.due(playing + ladder.due(playing)) == []


def test_it_begins_at_round_one_and_two_bots_are_enough():
    assert make("ladder", 2, "dynamite").due([]) == [Fixture("1", 1, (1, 2))]


def test_where_the_seat_matters_a_pair_plays_both_ways():
    assert make("ladder", 2, "four").due([]) == [Fixture("1/1", 1, (1, 2)), Fixture("1/2", 1, (2, 1))]


def order(ladder, history):
    return [(it.entrant, it.tie_break) for it in ladder.standings(history)]


def test_one_lucky_win_ranks_below_four_wins_in_five_and_above_three():
    def against_a_single_win(wins):
        history = [duel(1, 3, 1, 0), *[duel(2, 3, 1, 0)] * wins, *[duel(2, 3, 0, 1)] * (5 - wins)]
        return [it.entrant for it in make("ladder", 3, "dynamite").standings(history)][:2]

    # With a made-up win and loss, 2/3 stands between 5/7 and 4/7.
    assert (against_a_single_win(4), against_a_single_win(3)) == ([2, 1], [1, 2])


def test_the_score_per_match_breaks_a_tie():
    # Two wins of three and four of five would differ, but these are level: 2/3 and 4/6.
    history = [duel(1, 3, 9, 0), *[duel(2, 3, 8, 0)] * 3, duel(2, 3, 0, 1)]
    assert order(make("ladder", 3, "dynamite"), history)[:2] == [
        (1, "ahead on points per match, 9 to 6"),
        (2, ""),
    ]


def test_a_game_that_ranks_by_score_puts_the_score_per_match_first():
    history = [duel(1, 2, 5, 4), duel(3, 4, 30, 31), duel(2, 4, 6, 1)]
    assert order(make("ladder", 4, "dilemma"), history) == [
        (3, ""),
        (4, ""),
        (1, "ahead on points per match, 0.67 to 0.5"),
        (2, ""),
    ]


def test_those_who_never_played_and_then_those_who_withdrew_come_last():
    ladder = make("ladder", [Entrant(1, withdrawal=1), Entrant(2), Entrant(3)], "dynamite")
    assert [it.entrant for it in ladder.standings([duel(1, 3, 9, 0)])] == [3, 2, 1]
