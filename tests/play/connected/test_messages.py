import json
from contextlib import suppress
from random import Random

import orjson
import pytest

from arena.play.connected import messages
from arena.play.connected.addresses import arena_url
from games.errors import BadMove, Refusal
from games.registry import all_games

SOUND = [
    b'{"type":"move","id":"5be1c07a.1","move":"ROCK"}',
    b'{"type":"move","id":"5be1c07a.3","move":10}',
    b'{"type":"fail","id":"5be1c07a.3","kind":"timeout","message":"slow"}',
    b'{"type":"register","id":7,"tournament":2}',
    b'{"type":"hello","version":1,"token":"abc","after":"5be1c07a.2"}',
]
SPLICES = [
    b"[" * 2000,
    b"9" * 400,
    b"1e999",
    b"NaN",
    b"\xff",
    b"\\ud800",
    b"\x00",
    b"{}",
    b"[]",
    b"null",
    b'"',
    b"-",
]


def mutated(dice):
    data = bytearray(dice.choice(SOUND))
    for _ in range(dice.randint(1, 3)):
        at = dice.randrange(len(data) + 1)
        splice = dice.choice([dice.choice(SPLICES), dice.randbytes(1), b""])
        data[at : at + dice.choice([0, 1, 6])] = splice
    return bytes(data)


def with_strange_value(dice):
    values = [None, True, -1, 2**70, 1e308, "", "é" * 70, [], {}, [[["ROCK"]]], {"type": "move"}, "move"]
    key = dice.choice(["type", "id", "move", "kind", "tournament"])
    return json.dumps(json.loads(dice.choice(SOUND)) | {key: dice.choice(values)})


def test_whatever_is_sent_is_either_refused_or_safe_to_pass_on():
    dice = Random(3100)
    outcomes = {"read": 0, "refused": 0}
    for _ in range(20_000):
        try:
            message = messages.read(dice.choice([mutated, with_strange_value])(dice))
        except messages.Unreadable:
            outcomes["refused"] += 1
            continue
        outcomes["read"] += 1
        assert message["type"] in messages.TYPES
        assert orjson.loads(orjson.dumps(message)) == message
        assert len(messages.refusal(message["id"], "unasked")) < 600
        messages.read_last_ids(message["id"])
        for game in all_games().values():
            with suppress(BadMove):
                orjson.dumps(game.protocol.check_move(message.get("move")))
    assert min(outcomes.values()) > 2_000


def test_the_limits_of_size_and_nesting_are_exact():
    def nested(levels):
        return '{"type":"move","move":' + "[" * (levels - 1) + "]" * (levels - 1) + "}"

    assert messages.read(nested(8)) and messages.read('{"type":"ping"}'.ljust(60 * 1024))
    assert messages.read(json.dumps({"type": "move", "move": [[]] * 50}))
    with pytest.raises(messages.Unreadable, match="8 levels"):
        messages.read(nested(9))
    with pytest.raises(messages.TooLarge):
        messages.read('{"type":"ping"}'.ljust(60 * 1024 + 1))


@pytest.mark.parametrize(
    ("typed", "url"),
    [
        (" 192.168.1.20:3100/ ", "http://192.168.1.20:3100"),
        ("192.168.1.20", "http://192.168.1.20:3100"),
        ("HTTP://Laptop.local:3100/join?game=rps", "http://laptop.local:3100"),
        ("ws://[::1]:3100/ws/bot", "http://[::1]:3100"),
        ("[::1]", "http://[::1]:3100"),
        ("https://arena.example/", "https://arena.example"),
    ],
)
def test_an_arenas_address_is_read_as_people_type_it(typed, url):
    assert arena_url(typed) == url


def test_what_is_no_address_is_refused_with_an_example():
    with pytest.raises(Refusal, match=r"not an arena's address.*3100"):
        arena_url("ftp://files")
