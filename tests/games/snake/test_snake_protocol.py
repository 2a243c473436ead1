import orjson
import pytest

from games.builtin.snake.kits.foreign import adapt
from games.errors import BadMove
from tests.games.snake.positions import GAME, position, row

PROTOCOL = GAME.protocol


@pytest.mark.parametrize(
    ("reply", "move"),
    [
        (b'{"move": "up"}', "up"),
        (b'\xef\xbb\xbf{"Move": "left", "Shout": null}\n', "left"),
        (b'{"move": "up", "shout": "", "color": "red;x"}', "up"),
        (b'{"move": "up", "shout": "a\\u001b\xff"}', {"move": "up", "shout": "a \ufffd"}),
        (b'{"move": "up", "shout": "%s"}' % (b"x" * 999), {"move": "up", "shout": "x" * 256}),
    ],
)
def test_a_reply_is_read(reply, move):
    assert PROTOCOL.read_move(reply) == move == PROTOCOL.check_move(move)


@pytest.mark.parametrize(
    ("reply", "words"),
    [
        (b"up", "not a JSON object"),
        (b'"up"', "not a JSON object"),
        (b'{"move": "UP"}', 'lower case: send "up"'),
        (b'{"move": ["up"]}', "names no direction"),
        (b'{"direction": "up"}', "names no direction"),
    ],
)
def test_a_usual_mistake_is_named(reply, words):
    with pytest.raises(BadMove, match=words):
        PROTOCOL.read_move(reply)


def test_a_colour_rides_on_the_first_move():
    about = PROTOCOL.read_about(b'{"apiversion": "1", "color": "#00FF00"}')
    assert PROTOCOL.with_about("up", about) == {"move": "up", "color": "#00ff00"}
    assert PROTOCOL.with_about("up", PROTOCOL.read_about(b'{"apiversion": "1"}')) == "up"


@pytest.mark.parametrize(
    ("move", "advice"), [("up", None), ("down", "up is y + 1"), ("left", "into a wall or")]
)
def test_a_needless_crash_is_pointed_out(move, advice):
    rules, state = position(row(0, 2, 0), row(9, 7, 9))
    call = PROTOCOL.ask(rules.question(state, 0), "json")
    notes = list(PROTOCOL.advice([(call, orjson.dumps({"move": move}))]))
    assert [advice in note for note in notes] == ([True] if advice else [])


def test_the_starter_projects_functions_become_a_bot():
    code = {"info": lambda: {"color": "#112233"}, "move": lambda game_state: {"move": "down"}}
    adapt(code)
    assert code["choose_move"]({"turn": 0}) == {"move": "down", "color": "#112233"}
    assert code["choose_move"]({"turn": 1}) == {"move": "down"}
