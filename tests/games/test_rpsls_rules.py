import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.games.scripts import last_frame, match, new_referee, play, seeded

MOVES = "ROCK", "PAPER", "SCISSORS", "LIZARD", "SPOCK"
RULES = [
    "scissors cuts paper",
    "paper covers rock",
    "rock crushes lizard",
    "lizard poisons spock",
    "spock smashes scissors",
    "scissors decapitates lizard",
    "lizard eats paper",
    "paper disproves spock",
    "spock vaporizes rock",
    "rock crushes scissors",
]
WIN, LOSS, TIE = ("PAPER", "ROCK"), ("ROCK", "PAPER"), ("SPOCK", "SPOCK")


@pytest.mark.parametrize("rule", RULES)
def test_each_rule_decides_its_pair_from_either_seat(rule):
    winner, _, loser = rule.upper().split()
    for moves, scores in (((winner, loser), (1, 0)), ((loser, winner), (0, 1))):
        frame = last_frame(match("rpsls", moves))
        assert (frame["scores"], frame["rule"]) == (scores, rule)


@pytest.mark.parametrize("move", MOVES)
def test_equal_picks_tie(move):
    frame = last_frame(match("rpsls", (move, move)))
    assert (frame["scores"], frame["winner"], frame["rule"]) == ((0, 0), None, None)


def test_the_match_ends_once_one_side_has_more_than_half():
    referee = match("rpsls", WIN, LOSS, WIN)
    assert not referee.over
    assert play(referee, WIN).over
    assert (referee.state.scores, referee.ranks()) == ((3, 1), [1, 2])


def test_an_even_match_can_end_level():
    referee = match("rpsls", WIN, WIN, LOSS, LOSS, best_of=4)
    assert (referee.over, referee.ranks()) == (True, [1, 1])


def test_a_tied_game_does_not_count():
    assert not match("rpsls", TIE, TIE, TIE, best_of=1).over


def test_a_hundred_ties_in_a_row_end_the_match_on_the_score_as_it_stands():
    referee = match("rpsls", *[TIE] * 99, LOSS, *[TIE] * 99)
    assert not referee.over
    assert play(referee, TIE).over
    assert (referee.state.scores, referee.ranks()) == ((0, 1), [2, 1])


def test_the_briefing_names_the_opponent_and_the_length():
    assert new_referee("rpsls").rules.briefing(1, ["ABC123", "ada"]) == {
        "opponentName": "ABC123",
        "bestOf": 5,
    }


@seeded
@given(best_of=st.integers(1, 12), dice=st.randoms(use_true_random=True))
def test_a_match_stops_at_the_first_game_that_settles_it(best_of, dice):
    referee = new_referee("rpsls", best_of=best_of)
    while not referee.over:
        assert max(referee.state.scores) <= best_of / 2
        referee.resolve((dice.choice(MOVES), dice.choice(MOVES)))
    assert max(referee.state.scores) == best_of // 2 + 1 or referee.state.scores == (best_of / 2, best_of / 2)
