import random

from arena.features.grading import statistics
from arena.features.grading.similarity import similar_pairs
from arena.features.kits.catalogue import KITS
from arena.features.kits.writing import write_kit
from arena.features.submissions.submission import Submission
from games.registry import get_game

SEARCH = """
def value(grid, depth, alpha, beta):
    if depth == 0 or all(cell != "." for cell in grid[0]):
        return sum(row.count("x") - row.count("o") for row in grid)
    for column in sorted(range(7), key=lambda it: abs(3 - it)):
        alpha = max(alpha, -value(drop(grid, column), depth - 1, -beta, -alpha))
        if alpha >= beta:
            break
    return alpha
"""
COUNTING = """
def best(history):
    seen = {}
    for number, move in enumerate(history[::-1]):
        seen[move] = seen.get(move, 0) + 0.9 ** number
    while len(seen) > 3:
        del seen[min(seen, key=seen.get)]
    return [move for move in seen if seen[move] > 1] or None
"""


def test_a_shares_interval_is_wilsons():
    assert statistics.share([1] * 10) == (1, 0.722, 1)
    assert statistics.share([1, 0] * 20) == (0.5, 0.352, 0.648)


def test_the_interval_of_a_place_holds_the_true_one_and_is_narrow_where_luck_is_small():
    dice, held = random.Random(1), 0
    for _ in range(20):
        results = [[[dice.gauss(-n, 8) for _ in range(10)] for _ in range(5)] for n in range(1, 11)]
        held += sum(it.low <= true <= it.high for true, it in enumerate(statistics.places(results), 1))
    assert held >= 190
    assert statistics.places([[[1] * 9], [[0] * 9]]) == [(1, 1, 1), (2, 2, 2)]
    assert statistics.places([[[1]], [[0]]]) == [(1, 1, 2), (2, 1, 2)]


def test_copies_are_found_through_new_names_and_comments_but_a_shared_kit_is_none(write):
    game = get_game("four")
    disguised = "# My own work\n" + SEARCH.replace("alpha", "low").replace("grid", "b").replace("    ", "\t")
    kits = [write_kit(KITS[0], game, name) for name in ("ada", "ada", "bob", "cy", "dee")]
    sources = [own + kit for own, kit in zip([SEARCH, SEARCH, disguised, COUNTING, ""], kits, strict=True)]
    submissions = [Submission("", write(f"{n}.py", source)) for n, source in enumerate(sources)]
    similar, (one, same, alike, *_) = similar_pairs(game, submissions), submissions
    assert {it: set(similar[it]) for it in similar} == {
        one: {same, alike},
        same: {one, alike},
        alike: {one, same},
    }
    assert similar[one][same] == 1 > similar[one][alike] > 0.9
