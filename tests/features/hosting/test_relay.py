import socket
import threading
from contextlib import suppress

import pytest

from tests.support.bots import SocketBot, plays, reply, unused_url
from tests.support.connected import Program, enroller, start_match
from tests.support.server import SCRIPTS
from tests.support.waiting import wait_for


@pytest.fixture(scope="module")
def new_bot(server):
    return enroller(server)


def relay(folder, *words):
    return Program([str(SCRIPTS / "arena"), "connect", *words], folder, ARENA_HOME=str(folder / "home"))


def calls_of_a_match(rounds):
    return ["POST /start", *["GET /move", "POST /move"] * rounds]


class FlakyNetwork:
    """Forwards a port of loopback to the arena's, and can cut what is open."""

    def __init__(self, port):
        self._listener = socket.create_server(("127.0.0.1", 0))
        self.url = f"127.0.0.1:{self._listener.getsockname()[1]}"
        self._open = []
        threading.Thread(target=self._accept, args=[port], daemon=True).start()

    def cut(self):
        while self._open:
            with self._open.pop() as end, suppress(OSError):
                end.shutdown(socket.SHUT_RDWR)

    def close(self):
        self._listener.close()
        self.cut()

    def _accept(self, port):
        with suppress(OSError):
            while True:
                ends = [self._listener.accept()[0], socket.create_connection(("127.0.0.1", port))]
                self._open += ends
                for direction in (ends, ends[::-1]):
                    threading.Thread(target=self._carry, args=direction, daemon=True).start()

    def _carry(self, source, target):
        with suppress(OSError):
            while data := source.recv(65536):
                target.sendall(data)


@pytest.mark.parametrize(
    ("game", "move", "dialect", "settings", "last_body"),
    [
        ("dynamite", "PAPER", "form", {"points_to_win": 3}, b"lastOpponentMove=ROCK"),
        ("dynamite", "PAPER", "raw", {"points_to_win": 3}, b"ROCK"),
        ("attrition", 1, "classic", {"soldiers": 1}, b'{"armies": [1, 1], "soldiers": 1}'),
    ],
)
def test_an_http_bot_plays_unchanged_in_its_dialect(
    server, new_bot, tmp_path, game, move, dialect, settings, last_body
):
    bot = new_bot(game)
    house = "house:rock" if game == "dynamite" else "house:all-in"
    with (
        SocketBot(plays(game, move)) as http,
        relay(tmp_path, server.url, f"{http.url}#{dialect}", "--token", bot.token) as program,
    ):
        program.says("Connected as")
        record = server.until_ended(start_match(server, game, bot.player, house, deadline=60, **settings))
        program.says("Match")
    assert record["players"][0]["faults"] == 0 and record["rounds"][-1]["moves"][0] == move
    assert http.requests[-1].body == last_body


def test_a_connection_lost_in_a_call_costs_nothing_and_repeats_no_call(server, new_bot, tmp_path):
    bot, network, play = new_bot("dynamite"), FlakyNetwork(server.port), plays("dynamite", "PAPER")

    def cuts_the_network_in_each_kind_of_call(request):
        if len(http.requests) in (1, 4, 7):
            network.cut()
        return play(request)

    with (
        SocketBot(cuts_the_network_in_each_kind_of_call) as http,
        relay(tmp_path, network.url, http.url, "--token", bot.token) as program,
    ):
        program.says("Connected as")
        path = start_match(server, "dynamite", bot.player, "house:rock", points_to_win=5, deadline=60)
        program.says("you won")
        program.says("Connected as", times=4)
    network.close()
    assert http.calls == calls_of_a_match(5)
    assert server.until_ended(path)["players"][0]["faults"] == 0


def test_a_restarted_relay_takes_a_fault_sooner_than_ask_twice(server, new_bot, tmp_path):
    bot, play, killed = new_bot("dynamite"), plays("dynamite", "PAPER"), threading.Event()

    def thinks_until_the_relay_is_killed(request):
        if len(http.requests) == 4:
            killed.wait(60)
        return play(request)

    with SocketBot(thinks_until_the_relay_is_killed) as http:
        with relay(tmp_path, server.url, http.url, "--token", bot.token) as program:
            program.says("Connected as")
            path = start_match(server, "dynamite", bot.player, "house:rock", points_to_win=3, deadline=60)
            wait_for(lambda: len(http.requests) == 4)
        killed.set()
        with relay(tmp_path, server.url, http.url, "--token", bot.token) as program:
            program.says("you won")
    assert http.calls == calls_of_a_match(4)
    assert server.until_ended(path)["players"][0]["faults"] == 1


def test_the_bots_own_failure_is_its_fault_and_shows_on_its_terminal(server, new_bot, tmp_path):
    bot = new_bot()
    with (
        SocketBot(lambda request: reply(b"\x1b[2JOops", 500)) as http,
        relay(tmp_path, server.url, http.url, "--token", bot.token) as program,
    ):
        program.says("Connected as")
        record = server.until_ended(start_match(server, "rpsls", bot.player, "house:random", deadline=60))
        program.says("failed its start call.*500.*Oops")
    assert record["players"][0]["forfeited"] and "\x1b" not in program.output


def test_a_wrong_token_or_dialect_ends_it_with_the_cause(server, new_bot):
    wrong_token = server.run("connect", server.url, "localhost:1", "--token", "nonsense")
    assert wrong_token.returncode == 2 and "no bot's token" in wrong_token.stderr
    wrong_dialect = server.run("connect", server.url, "localhost:1#from", "--token", new_bot().token)
    assert wrong_dialect.returncode == 2 and "Did you mean form?" in wrong_dialect.stderr


def test_without_a_token_it_registers_the_bot_once_from_its_ping(server, tmp_path):
    with SocketBot(plays("rps", "PAPER", name="Relayed", prefix="/rps")) as http:
        for _ in range(2):
            with relay(tmp_path, server.url, http.url) as program:
                program.says("Connected as Relayed")
                (bot,) = wait_for(
                    lambda: [it for it in server.get("/api/bots?game=rps") if it["name"] == "Relayed"]
                )
                record = server.until_ended(
                    start_match(server, "rps", bot["player"], "house:random", throws=3)
                )
                assert [played["moves"][0] for played in record["rounds"]] == ["PAPER"] * 3


def test_a_remembered_token_that_is_refused_gives_way_to_a_new_registration(server, tmp_path):
    words = server.url, unused_url(), "--game", "rps", "--name"
    with relay(tmp_path, *words, "Earlier") as program:
        program.says("Connected as Earlier")
    [bot] = [it for it in server.get("/api/bots?game=rps") if it["name"] == "Earlier"]
    [remembered] = (tmp_path / "home").glob("token-*")
    assert server.request("POST", f"/api/bots/{bot['id']}/retire", token=remembered.read_text().split()[0]).ok
    with relay(tmp_path, *words, "Earlier") as program:
        program.says("Connected as Earlier")


def test_without_a_token_it_keeps_the_dialect_of_a_bot_that_its_ping_introduces(server, tmp_path):
    with (
        SocketBot(plays("dynamite", "PAPER", name="Formal")) as http,
        relay(tmp_path, server.url, f"{http.url}#form") as program,
    ):
        program.says("Connected as Formal")
        (bot,) = wait_for(
            lambda: [it for it in server.get("/api/bots") if it["name"] == "Formal" and it["online"]]
        )
        server.until_ended(start_match(server, "dynamite", bot["player"], "house:rock", points_to_win=3))
        program.says("Match")
    assert http.requests[-1].body == b"lastOpponentMove=ROCK"


def test_without_a_token_what_is_missing_is_named(server):
    assert "Nothing listens" in server.run("connect", server.url, unused_url()).stderr
    named = "--name", "Ada", "--game", "rps"
    assert "No arena answers" in server.run("connect", unused_url(), unused_url(), *named).stderr
    with SocketBot(lambda request: reply(b"<html>")) as other:
        assert "Add --name and --game" in server.run("connect", server.url, other.url).stderr
        assert "not an arena" in server.run("connect", other.url, unused_url(), *named).stderr
