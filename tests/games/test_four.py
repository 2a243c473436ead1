from itertools import product
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from games.play import Match
from tests.games.scripts import last_frame, match, new_referee, seeded


def after(columns):
    return match("four", *(((int(c), None), (None, int(c)))[n % 2] for n, c in enumerate(columns)))


def lines_of(grid, mark):
    """Found the slow way, to hold the bits to."""
    found = set()
    for row, column, (down, right) in product(range(6), range(7), ((0, 1), (1, 0), (1, 1), (-1, 1))):
        cells = [(row + n * down, column + n * right) for n in range(4)]
        if all(0 <= r < 6 and c < 7 and grid[r][c] == mark for r, c in cells):
            found.update(cells)
    return sorted(map(list, found))


@seeded
@given(seed=st.integers(0, 10**6))
def test_a_match_ends_just_when_four_line_up_or_the_grid_is_full(seed):
    referee, dice = new_referee("four"), Random(seed)
    while not referee.over:
        [seat], before = referee.to_move, referee.state
        allowed = referee.rules.legal_moves(before, seat)
        assert allowed == [
            column for column, mark in enumerate(last_frame(referee)["grid"][0]) if mark == "."
        ]
        won_by = [c for c in allowed if any(referee.rules.play(before, (c, c)).scores)]
        assert before.wins_for(seat).bit_count() == len(won_by)
        referee.resolve((dice.choice(allowed),) * 2)
        frame = last_frame(referee)
        assert frame["line"] == lines_of(frame["grid"], "XO"[seat])
        assert referee.over == bool(frame["line"] or "." not in frame["grid"][0])
        assert frame["scores"][seat] == bool(frame["line"])


def test_discs_fall_and_a_full_column_is_closed():
    referee = after("333333")
    assert [row[3] for row in last_frame(referee)["grid"]] == list("OXOXOX")
    assert referee.rules.legal_moves(referee.state, 0) == [0, 1, 2, 4, 5, 6]


def test_a_line_does_not_run_from_the_top_of_one_column_into_the_next():
    assert not after("1000060406".replace("4", "5") + "0").over


def test_a_full_grid_is_a_draw():
    referee = after("010101101010232323323232454545545454666666")
    assert (referee.rounds_played, referee.over, referee.ranks()) == (42, True, [1, 1])


@pytest.mark.parametrize(
    ("columns", "kind"), [("0606060", "win"), ("0606061", "miss"), ("060600", "block"), ("26364", "fork")]
)
def test_moments(columns, kind):
    assert [moment[0] for moment in after(columns).moments()] == [kind]


@pytest.mark.parametrize("bot", ["blocker", "trapper", "planner", "champion"])
def test_the_careful_bots_block_a_win(bot):
    four = Match("four", None, bot, seed=1)
    question = {"seat": 1, "position": last_frame(after("06060"))}
    assert four.game.house_bot(bot)({}, Random(1)).move(question) == 0


def test_the_champion_sees_a_fork_coming():
    question = {"seat": 1, "position": last_frame(after("223"))}
    assert Match("four", None, None).game.house_bot("champion")({}, Random(1)).move(question) in (1, 4)
