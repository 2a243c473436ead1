import pytest

from games.errors import Refusal
from games.registry import get_game

RPSLS = get_game("rpsls")


@pytest.mark.parametrize(
    ("slug", "own"),
    [
        ("attrition", {"soldiers": 100}),
        ("dynamite", {"points_to_win": 1000, "max_rounds": 2000, "dynamite_count": 100}),
        ("rpsls", {"best_of": 5}),
    ],
)
def test_the_defaults(slug, own):
    assert get_game(slug).read_settings({}) == own | {"deadline": 5, "clock": 300}


@pytest.mark.parametrize("key", ["best_of", "Best-Of", "bestOf", " best of "])
@pytest.mark.parametrize("value", [7, "7", " 7 ", 7.0])
def test_a_setting_as_people_type_it(key, value):
    best_of = RPSLS.read_settings({key: value})["best_of"]
    assert (best_of, type(best_of)) == (7, int)


def test_a_target_that_the_rounds_cannot_reach_is_refused_unless_the_rounds_are_given_too():
    dynamite = get_game("dynamite")
    with pytest.raises(Refusal, match="points_to_win of 2001 cannot be reached while max_rounds is 2000"):
        dynamite.read_settings({"points_to_win": 2001})
    cut_short = dynamite.read_settings({"max_rounds": 5})
    assert dynamite.read_settings(cut_short) == cut_short


def test_a_game_says_how_it_is_won_with_these_settings():
    assert get_game("dynamite").goal() == "The first to 1,000 points wins."
    assert get_game("dynamite").goal({"points_to_win": 15}) == "The first to 15 points wins."


def test_a_blank_value_is_the_default_and_times_may_be_fractions():
    settings = RPSLS.read_settings({"best_of": " ", "deadline": "0.5"})
    assert (settings["best_of"], settings["deadline"]) == (5, 0.5)


@pytest.mark.parametrize("value", [0, -1, 2.5, "five", "nan", "inf", True, [5], 10**30])
def test_a_wrong_value_is_refused_with_the_range(value):
    with pytest.raises(Refusal, match="best_of must be a whole number from 1 to"):
        RPSLS.read_settings({"best_of": value})


def test_an_unknown_setting_is_refused_with_the_nearest_and_the_choices():
    with pytest.raises(Refusal, match=r"Did you mean best_of\? Choose from: best_of, deadline, clock"):
        RPSLS.read_settings({"best_off": 3})


def test_one_setting_with_two_values_is_refused():
    with pytest.raises(Refusal, match="given twice"):
        RPSLS.read_settings({"best_of": 3, "bestOf": 5})


def test_games_and_house_bots_are_found_as_people_type_them():
    assert get_game(" RSPLS ") is RPSLS
    assert get_game("Attrition").house_bot(" All_In ").name == "all-in"
    with pytest.raises(Refusal, match="Did you mean dynamite"):
        get_game("dinamite")
    with pytest.raises(Refusal, match=r"Choose from: .*random"):
        RPSLS.house_bot("nobody")
