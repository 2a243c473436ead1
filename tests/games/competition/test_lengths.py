"""How long each format says it will take, what it drops when a match is played again, and its finer points."""

from dataclasses import replace

import pytest

from games.competition.formats.contract import meetings
from games.competition.formats.fixtures import Fixture
from games.registry import get_game
from tests.games.competition.made_up import by_seed, make, placed, play

SEATED = replace(get_game("attrition"), seat_matters=True)


@pytest.mark.parametrize(
    ("slug", "entrants", "game", "options", "size"),
    [
        ("round-robin", 5, "dynamite", {"repeats": 3}, (30, 15, 2)),
        ("round-robin", 4, "four", {}, (12, 6, 2)),
        ("swiss", 9, "dynamite", {}, (16, 4, 2)),
        ("swiss", 8, "four", {"rounds": 3}, (24, 6, 2)),
        ("tables", 10, "attrition", {"rounds": 3, "table_size": 4}, (9, 3, 4)),
        ("tables", 8, SEATED, {"rounds": 3, "table_size": 4}, (24, 12, 4)),
        ("tables", 1, "attrition", {}, (0, 0, 1)),
        # A best of five takes from three to five matches.
        ("single-elimination", 8, "dynamite", {"series": 5, "third_place": 1}, (32, 12, 2)),
        ("single-elimination", 1, "dynamite", {}, (0, 0, 2)),
        ("double-elimination", 8, "dynamite", {"series": 9}, (98, 42, 2)),
        ("double-elimination", 1, "dynamite", {}, (0, 0, 2)),
    ],
)
def test_the_size_before_the_start(slug, entrants, game, options, size):
    format = make(slug, entrants, game, **options)
    assert format.size() == size
    assert format.waves_left([]) == size[1]


@pytest.mark.parametrize(
    ("slug", "left"),
    [
        ("swiss", [(12, 3), (8, 2), (4, 1), (0, 0)]),
        ("single-elimination", [(7, 3), (3, 2), (1, 1), (0, 0)]),
    ],
)
def test_what_is_left_shrinks_round_by_round(slug, left):
    format = make(slug, 8, "dynamite")
    for rounds, wanted in enumerate(left):
        history = play(format, by_seed, steps=rounds)
        history += format.due(history)
        assert (format.matches_left(history), format.waves_left(history)) == wanted


def test_a_series_under_way_counts_only_the_matches_that_it_is_sure_to_need():
    knockout = make("single-elimination", 4, "dynamite", series=5)
    history = knockout.due([])
    history[0] = history[0]._replace(result=placed([1, 0]))
    assert knockout.matches_left(history) == 2 + 3 + 4


def test_a_double_knockout_names_its_rounds_and_counts_its_rematch():
    knockout = make("double-elimination", 4, "dynamite")
    history = play(knockout, by_seed, steps=3)
    [final] = knockout.due(history)
    history.append(final._replace(result=placed([0, 1])))
    history += knockout.due(history)

    assert knockout.matches_left(history) == 1
    assert list(dict.fromkeys(map(knockout.round_title, history))) == [
        "Winners' round 1",
        "Winners' final",
        "Losers' round 1",
        "Losers' final",
        "Grand final",
        "Grand final, rematch",
    ]


def test_playing_a_swiss_match_again_drops_the_later_rounds_and_no_more():
    swiss = make("swiss", 4, "dynamite", rounds=3)
    history = play(swiss, by_seed)
    assert swiss.dependents({"2.1"}, history) == {"3.1", "3.2"}
    assert swiss.dependents(set(), history) == set()


@pytest.mark.parametrize(
    ("again", "dropped"), [([1], [4, 5]), ([3], [4, 5]), ([4], [5]), ([5], []), ([5, 4], [5])]
)
def test_playing_a_match_of_a_series_again_keeps_those_that_are_played_whatever_happens(again, dropped):
    def keys(numbers):
        return {f"W1.1/{number}" for number in numbers}

    history = [Fixture(key, 1, (1, 2), placed([1, 0])) for key in sorted(keys(range(1, 6)), reverse=True)]
    history.append(Fixture("W1.2/4", 1, (3, 4), placed([1, 0])))
    assert make("single-elimination", 4, "dynamite", series=5).dependents(keys(again), history) == keys(
        dropped
    )


def test_a_round_at_tables_that_swap_seats_counts_as_its_average():
    tables = make("tables", 3, SEATED, rounds=2)
    # The first seat wins with 90, the second has 30, and the third nothing but what its number brings.
    history = play(tables, lambda fixture: placed([90, 30, 3 * fixture.entrants[2]]))
    assert len({fixture.key for fixture in history}) == 6
    assert [(it.entrant, it.points, it.score) for it in tables.standings(history)] == [
        (3, 1, 86),
        (2, 1, 84),
        (1, 1, 82),
    ]


def test_the_winner_of_third_place_ranks_between_the_finalists_and_its_opponent():
    knockout = make("single-elimination", 4, "dynamite", third_place=1)
    history = play(knockout, lambda it: placed([0, 1]) if set(it.entrants) == {3, 4} else by_seed(it))
    [third] = [tie.winner for tie in knockout.ties(history) if tie.slot.section == "third"]
    assert [(it.entrant, it.rank) for it in knockout.standings(history)] == [
        (1, 1),
        (2, 2),
        (third, 3),
        (7 - third, 4),
    ]


def test_two_tables_are_mixed_from_one_round_to_the_next():
    history = play(make("tables", 8, rounds=8, table_size=4), by_seed)
    met = meetings(history)
    assert len(met) == 8 * 7 and max(met.values()) - min(met.values()) <= 3
