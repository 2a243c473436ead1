from random import Random

import pytest

from games.scouting.habits import Played, habits_of
from tests.games.snake.positions import GAME, position, row

FAR = row(9, 7, 9)
# Going left enters a pocket of two cells, with food in it.
POCKET = [(2, 0), (2, 1), (1, 1), (0, 1), (0, 2), (0, 3), (0, 4), (0, 5)]


def moves(name, *bodies, **options):
    """All that a bot does here, over a few seeds."""
    rules, state = position(*bodies, deadline=0.02, **options)
    request = rules.question(state, 0)
    return {GAME.house_bot(name)(request, Random(seed)).move(request) for seed in range(6)}


@pytest.mark.parametrize(("name", "move"), [("glutton", "left"), ("hunter", "right"), ("champion", "right")])
def test_only_the_glutton_follows_food_into_a_dead_end(name, move):
    assert moves(name, POCKET, FAR, food=[(0, 0)]) == {move}


@pytest.mark.parametrize("name", ["hermit", "hunter", "champion"])
def test_careful_bots_keep_away_from_a_longer_head(name):
    assert "right" not in moves(name, row(5, 3, 1), row(5, 5, 9), food=[(4, 5)], health={0: 20})


@pytest.mark.parametrize(("health", "eats"), [(90, False), (10, True)])
def test_the_hermit_eats_only_when_it_is_hungry(health, eats):
    assert ("up" in moves("hermit", row(5, 3, 1), FAR, food=[(3, 6)], health={0: health})) == eats


@pytest.mark.parametrize("others", [[], [FAR], [FAR, row(7, 1, 3)]], ids=len)
def test_the_champion_shuts_a_rival_in_along_the_wall(others):
    assert moves("champion", row(1, 6, 1), row(0, 5, 1), *others, food=[(6, 2)]) <= {"down", "right"}


def test_the_champion_takes_a_chance_rather_than_a_sure_death():
    assert moves("champion", POCKET, [*row(0, 4, 10), (10, 1), (10, 2)]) == {"right"}


def test_the_champion_eats_before_it_starves():
    assert moves("champion", row(1, 2, 6), FAR, food=[(0, 1)], health={0: 2}) == {"left"}


@pytest.mark.parametrize("name", GAME.house_bots)
def test_a_bot_with_no_way_out_still_answers(name):
    assert moves(name, [(0, 0), (1, 0), (1, 1), (0, 1), (0, 2)], FAR) == {"up"}


@pytest.mark.parametrize(
    ("body", "move", "health", "label"),
    [
        (row(0, 2, 0), "down", 50, "Walls"),
        (row(0, 2, 0), "left", 50, "Bodies"),
        (row(0, 2, 0), "up", 1, "Starved"),
        (row(9, 5, 3), "right", 50, "Head-on"),
        (row(10, 2, 0), None, 50, "No answer"),
        ([(0, 0), (1, 0), (1, 1), (0, 1), (0, 2)], "down", 50, "Shut in"),
    ],
)
def test_scouting_says_how_a_snake_dies(body, move, health, label):
    rules, state = position(body, FAR, health={0: health})
    state = state._replace(turn=0)
    match = Played(0, [state, rules.play(state, [move or "up", "left"])], [1] if move else [], rules)
    fact = habits_of(GAME).facts([match])[0]
    assert (fact.label, fact.value) == (label, "100%")
