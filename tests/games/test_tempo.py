from statistics import fmean

import pytest

from games.referee import Referee
from games.registry import get_game
from games.table import play_out
from games.tempo import Tempo


def watch(slug, *bots, seed=0):
    """The state after each round but the last, with the seconds for which it is shown."""
    game = get_game(slug)
    played = play_out(game, [game.house_bots[name] for name in bots], seed=seed)
    referee = Referee(game, game.read_settings({}), len(bots))
    tempo = Tempo(referee)
    return [(state, tempo.seconds_on_this_round(game.pace)) for state in referee.rebuild(played.transcript)][
        :-1
    ]


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(
    "match", [("dynamite", "random", "random"), ("dynamite", "random", "rock"), ("rps", "random", "rock")]
)
def test_a_long_match_takes_about_a_minute(match, seed):
    assert 40 < sum(seconds for _, seconds in watch(*match, seed=seed)) < 75


def test_big_pots_and_the_finish_are_slow_and_the_rest_is_quick():
    shown = watch("dynamite", "random", "random")
    won = [(state.pot, seconds) for state, seconds in shown[:-20] if state.stake == 1]
    assert fmean(seconds for pot, seconds in won if pot == 1) < 0.05
    assert fmean(seconds for pot, seconds in won if pot >= 5) > 0.6
    assert min(seconds for _, seconds in shown[-3:]) > 0.5


def test_a_short_match_keeps_the_games_own_pace():
    assert {seconds for _, seconds in watch("rpsls", "random", "random")} == {2}
