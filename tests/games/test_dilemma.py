from statistics import fmean

import pytest

from games.play import Match, play
from tests.games.scripts import match

EXACT = {"noise": 0, "continuation": 0}
C, D = "COOPERATE", "DEFECT"


@pytest.mark.parametrize(
    ("moves", "scores"), [((C, C), (3, 3)), ((C, D), (0, 5)), ((D, C), (5, 0)), ((D, D), (1, 1))]
)
def test_payoffs(moves, scores):
    assert match("dilemma", moves, **EXACT).state.scores == scores


@pytest.mark.parametrize(
    ("first", "second", "scores"),
    [
        ("tit-for-tat", "tit-for-tat", [600, 600]),
        ("tit-for-tat", "always-defect", [199, 204]),
        ("tit-for-tat", "suspicious", [500, 500]),
        ("tit-for-two-tats", "suspicious", [597, 602]),
        ("grudger", "suspicious", [203, 203]),
        ("pavlov", "always-defect", [100, 600]),
        ("prober", "always-cooperate", [996, 6]),
    ],
)
def test_the_classics_score_what_theory_says(first, second, scores):
    assert play("dilemma", first, second, **EXACT).scores == scores


def test_noise_flips_its_share_of_moves():
    played = play("dilemma", "always-cooperate", "always-cooperate", seed=1, rounds=5000, noise=0.1)
    assert 0.085 < fmean(row["move"] == D for row in played.rows()) < 0.115


def test_the_length_varies_and_nothing_foretells_it():
    matches = [play("dilemma", "random", "random", seed=seed, rounds=5) for seed in range(300)]
    lengths = [each.rounds_played for each in matches]
    assert min(lengths) == 5
    assert 8 < fmean(lengths) < 10
    openings = [Match("dilemma", None, None, seed=seed) for seed in range(5)]
    assert len({str([each.briefing(0), each.question(0)]) for each in openings}) == 1


def test_only_a_player_itself_knows_that_its_move_was_flipped():
    game = Match("dilemma", None, None, seed=3, noise=0.5)
    while game.moves != [D, C]:
        game.step(C, C)
    assert game.report(0)["position"]["meant"] == C
    assert "meant" not in game.referee.recent_frames()[-1]
    deliberate = match("dilemma", (D, C), **EXACT)
    assert deliberate.rules.private(deliberate.state, 1) == game.referee.rules.private(game.referee.state, 1)


def test_a_broken_partner_costs_nothing_and_gains_nothing():
    referee = match("dilemma", *[(None, C)] * 3, **EXACT)
    assert (referee.over, referee.state.scores, referee.ranks()) == (True, (9, 600), [2, 1])
