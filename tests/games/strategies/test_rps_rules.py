import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from games.errors import Refusal
from games.referee import Referee
from games.registry import get_game
from games.transcript import Transcript
from tests.games.strategies.script import MOVES

RPS = get_game("rps")
THROWS = st.lists(st.text("RPS-", min_size=2, max_size=2), min_size=1, max_size=20)


def played(rounds, throws):
    """Each round is two letters. A dash is a faulted throw."""
    referee = Referee(RPS, RPS.read_settings({"throws": throws}), 2)
    list(referee.rebuild(Transcript([tuple(map(MOVES.get, letters)) for letters in rounds])))
    return referee


@pytest.mark.parametrize(
    ("rounds", "scores"),
    [("RS PR SP R- P- S-", (1, 0)), ("SR RP PS -R -P -S", (0, 1)), ("RR PP SS --", (0, 0))],
)
def test_every_pair_of_throws_is_scored(rounds, scores):
    for letters in rounds.split():
        assert played([letters], 1).state.scores == scores


def test_the_higher_score_wins_and_equal_scores_share_first_place():
    assert played(["RS", "RP", "RP"], 3).ranks() == [2, 1]
    assert played(["RS", "RP", "RR"], 3).ranks() == [1, 1]


@given(THROWS)
def test_a_match_lasts_exactly_its_throws_whatever_the_score(rounds):
    assert played(rounds, len(rounds)).over
    assert not played(rounds, len(rounds) + 1).over


def test_the_opponent_of_a_faulted_throw_is_told_a_move_that_its_own_beats():
    referee = played(["-P"], 5)
    assert referee.rules.report(referee.state, 1) == "ROCK"


@given(THROWS, THROWS)
def test_a_forfeit_gives_the_opponent_a_win_and_no_less_than_playing_on_could(before, after):
    throws = len(before) + len(after)
    referee = played(before, throws)
    referee.schedule_forfeit(0, "it left")
    referee.settle()
    assert referee.over
    assert referee.ranks() == [2, 1]
    assert referee.state.scores[1] >= played(before + after, throws).state.scores[1]


def test_a_frame_names_the_winner_and_the_throws_left():
    assert played(["RP"], 5).recent_frames()[-1] == {
        "round": 1,
        "moves": ("ROCK", "PAPER"),
        "scores": (0, 1),
        "winner": 1,
        "throws_left": 4,
    }


def test_the_start_body_names_the_opponent_and_the_throws():
    briefing = RPS.rules(RPS.read_settings({}), 2).briefing(0, ["ada", "bob"])
    assert json.loads(RPS.protocol.start(briefing, "json").body) == {"opponentName": "bob", "throws": 1000}


def test_a_match_of_no_throws_is_refused():
    with pytest.raises(Refusal, match="throws must be a whole number from 1"):
        RPS.read_settings({"throws": 0})
