import pytest

from games.builtin.snake.board import STEPS
from games.faults import Failure
from games.referee import Referee
from games.table import Table, play_out
from tests.games.snake.positions import GAME, position, row

FAR = row(9, 7, 9)
LOOP = [(1, 1), (1, 2), (2, 2), (2, 1)]


def after(bodies, moves, **options):
    rules, state = position(*bodies, **options)
    return rules.play(state, moves)


def fates(state):
    return [snake.death and snake.death[1:] for snake in state.snakes]


def test_a_snake_moves_its_head_and_loses_its_tail_and_one_health():
    assert after([row(0, 2, 0), FAR], ["up", "left"]).snakes[0][:2] == (((2, 1), (2, 0), (1, 0)), 49)


def test_food_restores_the_last_health_and_doubles_the_new_tail():
    state = after([row(0, 2, 0), FAR], ["right", "left"], food=[(3, 0), (5, 5)], health={0: 1})
    assert state.snakes[0] == (((3, 0), (2, 0), (1, 0), (1, 0)), 100, None)
    assert (state.food, state.scores) == (((5, 5),), (4, 3))


@pytest.mark.parametrize(
    ("bodies", "moves", "expected"),
    [
        ([row(0, 2, 0), FAR], ["down", "left"], [("wall", None), None]),
        ([row(0, 10, 8), FAR], ["right", "left"], [("wall", None), None]),
        ([row(0, 2, 0), FAR], ["left", "left"], [("self", None), None]),
        ([LOOP, FAR], ["right", "left"], [None, None]),
        ([[*LOOP, (2, 1)], FAR], ["right", "left"], [("self", None), None]),
        ([row(8, 8, 10), FAR], ["up", "left"], [("body", 1), None]),
        ([row(8, 9, 7), FAR], ["up", "left"], [None, None]),
        ([row(5, 3, 1), row(5, 5, 8)], ["right", "left"], [("head", 1), None]),
        ([row(5, 3, 1), row(5, 5, 7)], ["right", "left"], [("tie", 1), ("tie", 0)]),
        ([row(5, 3, 1), row(5, 4, 8)], ["right", "left"], [("body", 1), ("body", 0)]),
        (
            [row(5, 3, 1), row(5, 5, 7), row(4, 4, 7)],
            ["right", "left", "up"],
            [("head", 2), ("head", 2), None],
        ),
        ([row(1, 1, 3), row(0, 0, 3)], ["down", "left"], [None, ("wall", None)]),
        ([row(1, 1, 3), row(0, 0, 4)], ["down", "right"], [("body", 1), ("self", None)]),
    ],
    ids=[
        *(
            "floor",
            "side",
            "neck",
            "own tail moves on",
            "own tail after a meal",
            "body",
            "other tail moves on",
        ),
        *(
            "shorter head",
            "equal heads",
            "swapping places",
            "three heads",
            "gone by the wall",
            "gone together",
        ),
    ],
)
def test_who_is_out(bodies, moves, expected):
    assert fates(after(bodies, moves)) == expected


def test_a_starved_snake_wins_no_head_on_crash():
    state = after([row(5, 3, 1), row(5, 5, 9)], ["right", "left"], health={1: 1})
    assert fates(state) == [None, ("starved", None)]


def test_food_goes_even_if_those_that_eat_it_die():
    state = after([row(5, 3, 1), row(5, 5, 7)], ["right", "left"], food=[(4, 5)])
    assert (state.food, state.to_move) == ((), ())


def test_the_living_rank_by_length_at_the_last_turn_and_the_dead_are_level():
    bodies = [row(0, 2, 0), row(0, 9, 4), row(5, 3, 1), row(7, 4, 1)]
    rules, state = position(*bodies, max_turns=11)
    state = rules.play(state, ["down", "down", "up", "up"])
    merits = rules.merits(state)
    assert state.to_move == () and merits[0] == merits[1] < merits[2] < merits[3]


@pytest.mark.parametrize("size", [7, 8, 11, 19])
@pytest.mark.parametrize("seats", [2, 4, 5, 8])
def test_the_opening(size, seats):
    middle = (size - 1) // 2
    for seed in range(20):
        state = Referee(GAME, GAME.read_settings({"size": size}), seats, seed).state
        heads = [snake.body[0] for snake in state.snakes]
        assert [snake[:2] for snake in state.snakes] == [((head,) * 3, 100) for head in heads]
        assert len(set(heads)) == seats and {part for head in heads for part in head} <= {1, middle, size - 2}
        assert len({middle in head for head in heads[:4]}) == 1
        assert state.food[-1] == (middle, middle)
        assert len(set(state.food)) == (1 if seats > 4 and size < 11 else seats + 1)
        for (x, y), food in zip(heads, state.food[:-1], strict=False):
            assert abs(food[0] - x) == abs(food[1] - y) == 1
            assert sum(part in (0, size - 1) for part in food) == 1


def test_new_food_keeps_off_snakes_and_away_from_heads():
    rules, state = position(row(3, 3, 0), row(5, 3, 6), size=7, minimum_food=25)
    for _ in range(20):
        played = rules.play(state, ["right", "left"])
        barred = {cell for snake in played.snakes for cell in snake.body}
        barred |= {(x + dx, y + dy) for x, y in [(4, 3), (2, 5)] for dx, dy in STEPS.values()}
        assert len(set(played.food) - barred) == 25


def test_food_appears_in_fourteen_turns_of_a_hundred():
    rules, state = position(row(3, 3, 0), FAR, food_spawn_chance=15)
    assert 2690 < sum(len(rules.play(state, ["right", "left"]).food) for _ in range(20_000)) < 2910


def test_a_failed_call_repeats_the_last_move_and_never_forfeits():
    referee = Referee(GAME, GAME.read_settings({"size": 25}), 2)
    referee.state = position(row(3, 3, 1), row(9, 3, 1))[1]
    referee.fault(0, "start", 0, Failure("timeout", "Late."))
    referee.settle()
    moves = [referee.resolve((move, "right"), (10**6, 0)).moves[0] for move in [None, "right", *[None] * 4]]
    assert (moves, referee.forfeits) == (["up", *["right"] * 5], {})


def test_a_request_holds_the_living_and_the_farewell_reaches_the_dead():
    table = Table(GAME, GAME.read_settings({}), ["ada", "bob", "cy"], {}, 1, match_id="m1")
    rules = table.referee.rules
    assert rules.briefing(1, ["ada", "bob", "cy"]) == rules.question(table.referee.state, 1)
    table.play_round([{"move": "up", "color": "#FF8800"}, "up", "up"])
    table.play_round([{"move": "left", "shout": "Hi\nall"}, "down", "left"], [12, 0, 3])
    request = rules.question(table.referee.state, 0)
    you = request["you"]
    assert (request["game"]["id"], request["game"]["timeout"], request["turn"]) == ("m1", 500, 2)
    assert [snake["name"] for snake in request["board"]["snakes"]] == ["ada", "cy"]
    assert (you["latency"], you["shout"], you["customizations"]["color"]) == ("12", "Hi all", "#ff8800")
    assert you == request["board"]["snakes"][0] and you["head"] == you["body"][0]
    assert rules.farewell(table.referee.state, 1)["you"]["name"] == "bob"
    assert table.referee.moments() == [("elimination", "{1} ran into itself", 2)]


@pytest.mark.parametrize("seed", range(5))
def test_living_snakes_never_share_a_cell_with_each_other_or_with_food(seed):
    played = play_out(GAME, [GAME.house_bot("hunter")] * 8, seed, size=9, minimum_food=3)
    for state in Referee(GAME, played.rules.settings, 8, seed).rebuild(played.transcript):
        cells = [cell for snake in state.snakes if not snake.death for cell in set(snake.body)]
        assert len({*cells, *state.food}) == len(cells) + len(state.food)
