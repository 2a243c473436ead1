"""The referee's bookkeeping: the frames that it keeps, its clocks at their edges, and what it puts on record."""

from dataclasses import replace

import pytest

from games.dice import Dice
from games.errors import IllegalMove
from games.referee import RECENT_ROUNDS, Referee
from games.registry import get_game
from games.transcript import Printed, Transcript
from tests.games.examples import TRON
from tests.games.scripts import TIMEOUT


def new(game, seats=2, seed=0, clocks=None):
    game = get_game(game) if isinstance(game, str) else game
    return Referee(game, game.read_settings({}), seats, seed, clocks)


def test_the_recent_frames_are_the_last_rounds_under_their_own_numbers():
    referee = new("rps")
    assert [frame["round"] for frame in referee.recent_frames()] == [0]
    for _ in range(30):
        referee.resolve(("ROCK", "SCISSORS"))
    shown = [(frame["round"], frame["scores"][0]) for frame in referee.recent_frames()]
    assert shown == [(number, number) for number in range(31 - RECENT_ROUNDS, 31)]


def test_a_frame_says_whose_turn_it_is():
    referee = new("four")
    referee.resolve((3, None))
    assert [frame["to_move"] for frame in referee.recent_frames()] == [(0,), (1,)]


@pytest.mark.parametrize(("milliseconds", "forfeits"), [(1099, False), (1100, True)])
def test_a_clock_has_run_out_at_exactly_nothing(milliseconds, forfeits):
    referee = new("rps", clocks=[1.0, 1.0])
    referee.resolve(("ROCK", "ROCK"), (milliseconds, 0))
    assert (0 in referee.forfeits) == referee.over == forfeits


def test_a_failed_start_ends_a_duel_and_nobody_is_asked():
    referee = new("four")
    referee.fault(1, "start", 0.123456, TIMEOUT)
    referee.settle()
    assert referee.forfeits == {1: (0, 1, "it failed to start")}
    assert (referee.over, referee.to_move, referee.last_faults[1].seconds) == (True, (), 0.1235)


def test_the_last_seat_left_is_not_asked_even_if_the_rules_would_go_on():
    class Endless(get_game("rps").rules):
        def forfeit(self, state, seats):
            return state

    referee = new(replace(get_game("rps"), rules=Endless))
    referee.schedule_forfeit(0, "it left")
    referee.settle()
    assert (referee.over, referee.to_move, referee.ranks()) == (True, (), [2, 1])


@pytest.mark.parametrize(("milliseconds", "seconds"), [((1500, 0), 1.5), (None, 0)])
def test_an_illegal_move_is_on_record_with_its_time_even_if_it_is_no_json(milliseconds, seconds):
    referee = new("four")
    referee.resolve((1j, None), milliseconds)
    assert (referee.last_faults[0].seconds, referee.last_faults[0].reply) == (seconds, '"1j"')


def test_an_error_in_check_move_costs_the_bot_and_one_in_legal_moves_does_not():
    four = get_game("four")

    class Careless(four.rules):
        def check_move(self, state, seat, move):
            return move["column"]

    class Broken(four.rules):
        def legal_moves(self, state, seat):
            raise KeyError

    with pytest.raises(IllegalMove, match="could not read that move"):
        new(replace(four, rules=Careless)).legal(0, 3)
    with pytest.raises(KeyError):
        new(replace(four, rules=Broken)).legal(0, 3)


def test_a_match_that_is_rebuilt_in_pieces_keeps_what_was_printed_in_each():
    referee, lines = new("rps"), [Printed(1, 0, "one"), Printed(2, 0, "two")]
    for line in lines:
        list(referee.rebuild(Transcript([("ROCK", "ROCK")], printed=[line])))
    assert referee.transcript.printed == lines


def test_each_round_has_the_dice_of_its_number_or_stored_matches_would_not_rebuild():
    rolled = []

    class Rolling(get_game("rps").rules):
        def play(self, state, moves):
            rolled.append(self.dice.random())
            return super().play(state, moves)

    referee, dice = new(replace(get_game("rps"), rules=Rolling, chance=True), seed=7), Dice(7)
    for number in (1, 2):
        referee.resolve(("ROCK", "ROCK"))
        dice.begin_round(number)
        assert rolled[-1] == dice.random()


def test_a_map_says_which_seats_are_out_until_the_end():
    referee = new(replace(get_game("attrition"), legend=TRON.legend), seats=3)
    assert referee.recent_frames()[-1]["seats_out"] == []
    referee.schedule_forfeit(1, "it left")
    referee.settle()
    assert referee.recent_frames()[-1]["seats_out"] == [1]
    assert referee.recent_frames()[-1]["map_legend"] == [mark.for_board() for mark in TRON.legend]
    referee.schedule_forfeit(2, "it left")
    referee.settle()
    assert referee.recent_frames()[-1]["seats_out"] == []
