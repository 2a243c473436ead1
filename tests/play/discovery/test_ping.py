import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from arena.base.addresses import parse_address
from arena.play.discovery.ping import read_ping

SERVER = parse_address("10.0.0.7:6001")


def games_in(reply):
    return {game: at.url for game, at in read_ping(SERVER, json.dumps(reply).encode()).games.items()}


def test_a_name_in_json5_is_enough_and_means_attrition():
    ping = read_ping(SERVER, b"\xef\xbb\xbf{status: 'success', name: ' Some \\u001b Name'}")
    assert (ping.name.split(), ping.id, ping.games) == (["Some", "Name"], "", {"attrition": SERVER})


def test_games_map_to_prefixes_and_unknown_games_are_passed_over():
    stated = {"Dynamite": "/d/", "attrition": "", "chess": "/c"}
    assert games_in({"name": "a", "games": stated}) == {
        "dynamite": f"{SERVER.url}/d",
        "attrition": SERVER.url,
    }


@pytest.mark.parametrize(
    "prefix", ["//other", "http://other", "@other", ":80", ".other", "/../x", "/a" * 300, 7, None]
)
def test_a_prefix_that_is_no_plain_path_is_passed_over(prefix):
    assert games_in({"name": "a", "games": {"dynamite": prefix}}) == {}


@pytest.mark.parametrize(
    "body",
    [
        b"",
        b"pong",
        b"[]",
        b"{}",
        b'{"name": " "}',
        b'{"name": {}}',
        b"[" * 60_000,
        b"{name: %s}" % (b"9" * 9000),
    ],
    ids=range(8),
)
def test_a_reply_without_a_name_is_no_player(body):
    assert read_ping(SERVER, body) is None


TEXT = st.text(st.sampled_from("/@:#?.\\%a \r\n\0\ud800") | st.characters(), max_size=60)
VALUES = st.recursive(TEXT | st.integers() | st.floats() | st.none(), st.lists, max_leaves=3)


@settings(max_examples=150, derandomize=True, deadline=None, database=None)
@given(VALUES, VALUES, VALUES | TEXT.map("/".__add__))
def test_no_reply_leads_to_another_server_or_an_unprintable_name(name, identity, prefix):
    ping = read_ping(SERVER, json.dumps({"name": name, "id": identity, "games": {"rps": prefix}}).encode())
    if ping:
        assert 0 < len(ping.name) <= 40
        assert not set(ping.name + ping.id) & set("\r\n\0\ud800")
        for address in ping.games.values():
            assert (address.scheme, address.host, address.port, address.query) == (
                "http",
                "10.0.0.7",
                6001,
                "",
            )
