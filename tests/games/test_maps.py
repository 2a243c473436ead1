"""A teacher's map games: Tron as the guide has it, and Ants, whose moves cannot be listed."""

from dataclasses import replace
from random import Random

import pytest

from games.play import Match, play
from tests.games.ants import GAME as ANTS
from tests.games.examples import TRON, TRON_SOURCE


def test_tron_takes_50_lines():
    assert len([line for line in TRON_SOURCE.splitlines() if line]) <= 50


@pytest.mark.parametrize("seed", range(3))
def test_the_default_champion_finds_the_only_way_out(seed):
    match = Match(TRON, None, None, seed=seed)
    question = match.question(0)
    walls = "#" * 15
    question["position"]["grid"] = [
        walls,
        "#A............#",
        *["#a............#"] * 11,
        "#a...........B#",
        walls,
    ]
    assert TRON.house_bot("champion")(match.briefing(0), Random(seed)).move(question) == "right"


def test_an_order_for_a_missing_ant_is_a_named_fault_and_the_default_is_played():
    match = Match(ANTS, None, "random", seed=1)
    match.step([{"ant": 3, "go": "N"}], strict=False)
    [fault] = match.faults
    assert (fault.kind, fault.message) == ("illegal-move", "An order names a missing ant: you have 3.")
    assert match.moves[0] == []


def test_a_move_that_check_move_stumbles_over_is_a_fault_and_the_match_goes_on():
    class Careless(ANTS.rules):
        def check_move(self, state, seat, move):
            return [{"ant": order["ant"], "go": order["go"]} for order in move]

    match = play(replace(ANTS, rules=Careless), lambda: [{"ant": 0}], "random", rounds=2)
    assert [fault.message[:33] for fault in match.faults] == ["The game could not read that move"] * 2


def test_a_move_may_be_thousands_of_orders_up_to_a_stated_size():
    match = Match(ANTS, None, "random")
    for orders in (3000, 3200):
        match.step([{"ant": 0, "go": "N"}] * orders, strict=False)
    assert [(fault.round, fault.message) for fault in match.faults] == [
        (2, "Send a move of at most 60,000 bytes of JSON, not 60,801.")
    ]


def test_the_example_move_is_valid_and_random_and_follows_from_the_seed():
    def moves(seed):
        match = play(ANTS, lambda turn: turn["example_move"], "random", seed=seed, rounds=20)
        assert not match.faults
        return [str(move) for each in match.referee.transcript.moves for move in each]

    assert moves(1) == moves(1) != moves(2)
    assert len(set(moves(1))) > 15
