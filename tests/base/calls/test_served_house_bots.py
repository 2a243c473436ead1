import threading
from contextlib import contextmanager

import pytest
import requests

from arena.base.addresses import parse_address
from arena.base.calls.house_server import HouseBotServer
from arena.play.checks.trial import Subject, Trial
from arena.play.discovery.pinging import ping_once
from games.registry import all_games, get_game
from tests.support.bots import bot_process
from tests.support.server import SCRIPTS


@contextmanager
def served(game, strategy):
    with HouseBotServer(game, strategy, "127.0.0.1", 0) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        try:
            yield parse_address(f"127.0.0.1:{server.server_address[1]}")
        finally:
            server.shutdown()


@pytest.mark.parametrize("game", all_games().values(), ids=all_games())
def test_every_house_bot_can_be_found_and_played_over_http(game):
    for strategy in game.bots:
        with served(game, strategy) as address:
            ping = ping_once(address, 20).ping
            assert (ping.name, list(ping.games)) == (strategy.name, [game.slug])
            for dialect in game.protocol.dialects:
                assert Trial(Subject(game, address, dialect, deadline=20)).failed is None


@pytest.mark.parametrize(
    "body",
    [b"", b"[", b"[]", b'{"armies": 1}', b"[" * 9999, b'{"armies": [1e999], "soldiers": 1}'],
    ids=range(6),
)
def test_a_request_that_cannot_be_read_gets_400(body):
    game = get_game("attrition")
    with served(game, game.house_bot("all-in")) as address, requests.Session() as session:
        session.trust_env = False
        assert session.post(address.url_of("/move"), body).status_code == 400
        assert (
            session.post(address.url_of("/move"), json={"armies": [1], "soldiers": 7}).json()["soldiers"] == 7
        )


def test_the_command_serves_a_match_and_refuses_a_busy_port_or_unknown_bot(arena):
    with bot_process(SCRIPTS / "arena", "bot", "dynamite", "Rock", "--host", "127.0.0.1", "--port", 0) as url:
        match = arena.run_json("match", "dynamite", url, "house:rock", "--set", "max_rounds=20")
        busy = arena.run("bot", "rps", "random", "--host", "127.0.0.1", "--port", url.rpartition(":")[2])
    assert [played["moves"] for played in match["rounds"]] == [["ROCK", "ROCK"]] * 20
    assert (busy.returncode, "is in use" in busy.stderr) == (2, True)
    assert "Did you mean rock?" in arena.run("bot", "dynamite", "rok").stderr
