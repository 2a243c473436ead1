"""Only play earns a place: forfeits, withdrawals, tie-breaks, seats and scores."""

from collections import Counter
from dataclasses import replace
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from games.competition.formats.fixtures import Entrant, Fixture, Placing
from games.registry import get_game
from tests.games.competition.made_up import (
    FINITE,
    KNOCKOUTS,
    all_forfeit,
    by_luck,
    by_seed,
    duel,
    make,
    placed,
    play,
    seeded,
    withdraw,
)

SEATED = replace(get_game("attrition"), seat_matters=True)


def ranks(format, history):
    return {it.entrant: it.rank for it in format.final_standings(history)}


def reasons(format, history):
    return [(it.entrant, it.tie_break) for it in format.standings(history)]


def dead(*numbers):
    """These never move, and among the rest the better seed wins."""

    def judge(fixture):
        if set(fixture.entrants).isdisjoint(numbers):
            return by_seed(fixture)
        return tuple(Placing(2, 0, True) if n in numbers else Placing(1, 9) for n in fixture.entrants)

    return judge


def first_seat_wins(fixture):
    return placed([1] + [0] * (len(fixture.entrants) - 1))


def test_two_bots_that_never_move_both_go_out_below_a_bot_that_played():
    format = make("single-elimination", 4)
    history = play(format, dead(2, 3))
    assert len(history) == 2
    assert ranks(format, history) == {1: 1, 4: 2, 2: 3, 3: 3}


@pytest.mark.parametrize("slug", FINITE)
@pytest.mark.parametrize("size", [2, 3, 5, 8])
def test_where_nobody_moves_nobody_is_first(slug, size):
    format = make(slug, size)
    assert 1 not in ranks(format, play(format, all_forfeit)).values()


def test_a_final_that_both_forfeit_does_not_go_by_the_score_at_that_moment():
    history = [Fixture("W1.1/1", 1, (1, 2), (Placing(2, 95, True), Placing(2, 40, True)))]
    assert ranks(make("single-elimination", 2), history) == {1: 2, 2: 2}
    assert make("single-elimination", 2, rulings={"W1.1": (1, "score")}).ties(history)[0].winner == 1


@seeded
@given(st.sampled_from(KNOCKOUTS), st.integers(2, 20), st.integers(1, 3), st.sets(st.integers(1, 20)))
def test_in_any_knockout_bots_that_never_move_come_below_all_that_played(slug, size, series, gone):
    format = make(slug, size, series=series)
    history = play(format, dead(*gone))
    standings = format.final_standings(history)
    assert not format.due(history)
    assert all(it.rank > 1 for it in standings if it.entrant in gone)
    forfeiters = [it.rank for it in standings if it.played and it.entrant in gone]
    assert all(it.rank < min(forfeiters, default=99) for it in standings if it.completed)


def test_a_top_seed_that_withdraws_unplayed_comes_last():
    format, history = withdraw(make("single-elimination", 3), [], 1)
    assert ranks(format, play(format, by_seed, history)) == {2: 1, 3: 2, 1: 3}


def test_a_knockout_that_is_ended_early_crowns_nobody():
    format = make("single-elimination", 6)
    assert set(ranks(format, []).values()) == {6}
    assert ranks(format, play(format, by_seed, steps=2)) == {1: 2, 2: 2, 3: 3, 4: 3, 5: 5, 6: 5}


def test_an_early_round_is_named_by_the_size_of_its_bracket():
    format = make("single-elimination", 24)
    titles = dict.fromkeys(format.round_title(fixture) for fixture in play(format, by_seed))
    assert list(titles) == ["Round of 32", "Round of 16", "Quarter-final", "Semi-final", "Final"]


def test_the_losers_of_the_semi_finals_can_play_for_third_place():
    format = make("single-elimination", 8, third_place=1)
    history = play(format, by_seed)
    titles = ["Quarter-final"] * 4 + ["Semi-final"] * 2 + ["Third place", "Final"]
    assert [format.round_title(fixture) for fixture in history] == titles
    assert list(ranks(format, history).values()) == [1, 2, 3, 4, 5, 5, 5, 5]
    assert (format.size().matches, make("single-elimination", 3, third_place=1).size().matches) == (8, 2)


def test_the_rounds_of_a_double_elimination_have_titles():
    format = make("double-elimination", 4)
    assert list(dict.fromkeys(map(format.round_title, play(format, by_seed)))) == [
        "Winners' round 1",
        "Winners' final",
        "Losers' round 1",
        "Losers' final",
        "Grand final",
    ]


def test_head_to_head_parts_bots_level_on_points_and_score_and_the_standings_say_so():
    history = [duel(2, 1, 5, 4), duel(1, 3, 5, 0), duel(4, 2, 5, 4), duel(3, 4, 2, 1)]
    assert reasons(make("round-robin", 4, "dynamite"), history) == [
        (2, "ahead on head-to-head"),
        (1, "ahead on total score, 9 to 6"),
        (4, "ahead on total score, 6 to 2"),
        (3, ""),
    ]
    assert ranks(make("round-robin", 4, "rpsls"), history) == {1: 1, 2: 1, 4: 3, 3: 4}


def test_swiss_goes_by_buchholz_before_score_but_not_in_rpsls():
    history = [duel(1, 3, 9, 0), duel(2, 4, 9, 8), duel(1, 2, 9, 1), duel(4, 3, 9, 0)]
    assert reasons(make("swiss", 4, "dynamite"), history)[1] == (2, "ahead on Buchholz, 3 to 1")
    assert list(ranks(make("swiss", 4, "rpsls"), history)) == [1, 4, 2, 3]


@pytest.mark.parametrize("game", ["dynamite", "rpsls"])
def test_a_bye_costs_no_tie_break(game):
    history = [duel(1, 2, 3, 0), Fixture("1.2", 1, (3,))]
    placed = ranks(make("swiss", 3, game), [*history, duel(3, 2, 3, 0), Fixture("2.2", 2, (1,))])
    assert placed[1] == placed[3] == 1
    history = [duel(1, 2, 3, 0), duel(3, 4, 3, 0), Fixture("1.3", 1, (5,))]
    history += [duel(5, 2, 3, 0), duel(1, 4, 3, 0), duel(3, 2, 0, 3)]
    placed = ranks(make("swiss", 5, game), history)
    assert placed[5] <= placed[1]


def test_a_bot_that_has_not_played_is_below_those_that_lost():
    assert ranks(make("swiss", 3, "rpsls"), [duel(1, 2, 3, 0)]) == {1: 1, 2: 2, 3: 3}


def test_retiring_from_a_round_robin_takes_nothing_from_any_opponent():
    format = make("round-robin", [Entrant(1), Entrant(2), Entrant(3, 1, retired=True)], "dynamite")
    standings = format.standings([duel(1, 3, 9, 0)])
    assert [(it.entrant, it.points, it.score) for it in standings] == [(1, 1, 9), (2, 1, 0), (3, 0, 0)]


@pytest.mark.parametrize("slug", [*FINITE, "ladder"])
@pytest.mark.parametrize("size", [2, 6, 7])
def test_where_the_seat_decides_every_match_nobody_gains_by_the_order_of_entry(slug, size):
    format = make(slug, size, SEATED, **({"table_size": 4} if slug == "tables" else {}))
    history = play(format, first_seat_wins, steps=20 if slug == "ladder" else 1000)
    for number in range(1, size + 1):
        seats = Counter(
            (len(it.entrants), it.entrants.index(number)) for it in history if number in it.entrants
        )
        assert all(seats[table, seat] == seats[table, 0] for table, _ in seats for seat in range(table))
    if slug in ("round-robin", "tables"):
        assert [it.points for it in format.standings(history)] == pytest.approx(
            [format.standings(history)[0].points] * size
        )
        assert len(history) == format.size().matches


@seeded
@given(st.sampled_from(FINITE), st.integers(2, 12), st.integers().map(Random))
def test_with_seats_swapped_the_order_in_which_matches_end_still_changes_nothing(slug, size, dice):
    format = make(slug, size, SEATED)
    assert sorted(play(format, by_luck, dice=dice)) == sorted(play(format, by_luck))


def test_a_round_robin_can_rank_by_total_score_and_a_game_can_make_that_the_default():
    history = [duel(1, 2, 5, 4), duel(1, 3, 5, 4), duel(2, 3, 30, 29)]
    scored = replace(get_game("dynamite"), ranked_by_score=True)
    for format in (
        make("round-robin", 3, "dynamite", by_score=1),
        make("round-robin", 3, scored),
        make("swiss", 3, scored),
    ):
        assert list(ranks(format, history)) == [2, 3, 1]
    assert list(ranks(make("round-robin", 3, scored, by_score=0), history)) == [1, 2, 3]
