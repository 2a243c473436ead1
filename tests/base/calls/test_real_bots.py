"""What published bots and their servers do, each against a real socket."""

import datetime
import errno
import json
import socket
import ssl
import sys

import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from arena.base.calls import client
from tests.base.calls.seat import BRIEFING, Seat
from tests.support.bots import SocketBot, bot_process, node_bot, plays, reply, unused_url
from tests.support.bots.behaviours import hangs_up
from tests.support.bots.processes import HERE

ROCK = plays("dynamite", "ROCK")
FORM = "application/x-www-form-urlencoded"
START_FORM = b"opponentName=ada&pointsToWin=3&maxRounds=5&dynamiteCount=1"


def plays_cleanly(url, rounds=4, **options):
    with Seat(url, **options) as seat:
        assert seat.play(rounds) == ["ROCK"] * rounds
        assert seat.faults == []
        return seat


def test_a_keep_alive_bot_is_called_in_order_over_one_connection():
    with SocketBot(ROCK) as bot, Seat(bot.url) as seat:
        seat.line.start(BRIEFING)
        for _ in range(3):
            seat.line.ask(None)
            seat.line.tell("PAPER")
        assert seat.answers == []
        seat.loop.run_until(lambda: len(seat.answers) == 7)
    assert [answer.phase for answer in seat.answers] == ["start", *["move", "report"] * 3]
    assert bot.calls == ["POST /start", *["GET /move", "POST /move"] * 3]
    assert (bot.connections, bot.most_calls_at_once, seat.line.fresh_connections) == (1, 1, False)


def test_a_node_bot_plays():
    with node_bot("ROCK") as url:
        plays_cleanly(url)


@pytest.mark.parametrize(
    ("dialect", "start", "report", "content_type"),
    [
        ("json", json.dumps(BRIEFING).encode(), b'{"opponentLastMove": "PAPER"}', "application/json"),
        ("form", START_FORM, b"lastOpponentMove=PAPER", FORM),
        ("raw", START_FORM, b"PAPER", "text/plain"),
    ],
)
def test_each_dialect_is_sent_as_its_bots_expect(dialect, start, report, content_type):
    with SocketBot(ROCK) as bot:
        plays_cleanly(f"{bot.url}#{dialect}", rounds=1)
    assert [request.body for request in bot.requests] == [start, b"", report]
    assert [request.headers.get("content-type") for request in bot.requests[1:]] == [None, content_type]


@pytest.mark.parametrize(("dialect", "armies"), [("json", [20, 10]), ("classic", [20, 50, 0, 10])])
def test_an_attrition_bot_gets_one_call_a_battle_and_may_answer_in_json5(dialect, armies):
    taught = reply(b"{status: 'success', soldiers: 10}")
    with SocketBot(lambda request: taught) as bot, Seat(f"{bot.url}#{dialect}", "attrition") as seat:
        assert (seat.start(), seat.ask().move, seat.tell(None)) == (None, 10, None)
    assert [json.loads(request.body) for request in bot.requests] == [{"armies": armies, "soldiers": 50}]


@pytest.mark.parametrize(
    "answer",
    [
        b"HTTP/1.1 204 No Content\r\n\r\n",
        reply(),
        reply(b"GET /move HTTP/1.1 200\n" * 40_000),
        reply(b"HTTP/1.1"),
    ],
    ids=["204", "no body", "a long log", "a short log"],
)
def test_any_successful_reply_to_a_post_will_do(answer):
    with SocketBot(lambda request: answer if request.method == "POST" else ROCK(request)) as bot:
        plays_cleanly(bot.url)


@pytest.mark.parametrize("head", [b"HTTP/1.0 200 OK", b"HTTP/1.1 200 OK\r\nConnection: close"])
def test_a_bot_may_end_each_reply_by_closing(head):
    with SocketBot(hangs_up(head + b"\r\n\r\nROCK")) as bot:
        plays_cleanly(bot.url)
    assert bot.connections == len(bot.requests) == 9


def test_a_bot_that_closes_after_each_reply_without_notice_is_found_out_before_it_costs_a_fault(monkeypatch):
    monkeypatch.setattr(client, "SETTLING_SECONDS", 0.5)
    with SocketBot(hangs_up(reply("ROCK"))) as bot:
        assert plays_cleanly(bot.url, rounds=20).line.fresh_connections


def test_a_connection_dropped_while_idle_costs_no_fault():
    with SocketBot(ROCK) as bot, Seat(bot.url) as seat:
        seat.start()
        for _ in range(3):
            bot.drop_connections()
            assert seat.ask().move == "ROCK"
    assert (len(bot.requests), bot.connections, seat.line.fresh_connections) == (4, 4, False)


@pytest.mark.parametrize("reset", [False, True])
@pytest.mark.parametrize("call", ["ask", "tell"])
def test_a_call_whose_connection_dies_is_not_resent_and_later_calls_get_fresh_connections(call, reset):
    with SocketBot(ROCK) as bot, Seat(bot.url) as seat:
        seat.start()
        bot.behaviour = hangs_up(reset=reset)
        assert getattr(seat, call)().fault == "connection-lost"
        bot.behaviour = ROCK
        assert [seat.ask().move for _ in range(3)] == ["ROCK"] * 3
        assert seat.line.fresh_connections
    assert len(bot.requests) == 5
    assert len({request.connection for request in bot.requests[1:]}) == 4


def test_a_bot_that_dies_over_a_call_has_lost_the_connection():
    with SocketBot(ROCK) as bot, Seat(bot.url) as seat:
        seat.start()
        bot.behaviour = lambda request: bot.stop()
        assert seat.ask().fault == "connection-lost"


def test_a_bot_whose_body_lags_its_headers_on_a_reused_connection_gets_fresh_ones():
    def stalls(request):
        request.sock.sendall(reply("ROCK")[:-6])
        if request.keep_open:
            request.pause(0.15)
        return b'"ROCK"'

    with SocketBot(stalls, one_connection=True) as bot:
        assert plays_cleanly(bot.url, rounds=10).line.fresh_connections
    assert bot.connections >= 12


def test_a_bot_that_is_merely_slow_keeps_its_connection():
    with SocketBot(plays("dynamite", "ROCK", delay=0.05)) as bot:
        assert not plays_cleanly(bot.url, rounds=2).line.fresh_connections


def test_a_bot_on_pythons_own_server_plays():
    with bot_process(sys.executable, HERE / "split_writes.py", "ROCK") as url:
        plays_cleanly(url, rounds=10)


def test_a_closed_line_leaves_no_connection_to_block_a_bot_that_serves_one_at_a_time():
    with SocketBot(ROCK, one_connection=True) as bot, Seat(bot.url) as first:
        first.play(2)
        first.line.close()
        with Seat(bot.url, loop=first.loop) as second:
            assert second.play(2) == ["ROCK"] * 2
    assert bot.connections == 2


def test_a_closed_line_drops_its_calls_and_answers_none():
    with SocketBot(lambda request: request.pause(0.1) or reply()) as bot, Seat(bot.url, deadline=5) as seat:
        seat.line.start(BRIEFING)
        seat.line.ask(None)
        seat.loop.run_until(lambda: bot.requests or seat.answers)
        seat.line.close()
        seat.loop.run_until(lambda: not bot.open_sockets)
    assert (seat.answers, bot.calls) == ([], ["POST /start"])


@pytest.mark.parametrize("typed", ["/bots/ada", "/bots/ada/", "//bots/ada/move", "/bots/ada/move/"])
def test_a_path_prefix_is_joined_without_stray_slashes(typed):
    with SocketBot(plays("dynamite", "ROCK", prefix="/bots/ada")) as bot:
        plays_cleanly(f"{bot.url}{typed}?key=1", rounds=1)
    assert bot.calls[1] == "GET /bots/ada/move?key=1"


def test_a_pinned_line_connects_to_its_ip_and_sends_the_host_as_typed():
    with SocketBot(ROCK) as named, SocketBot(ROCK, "127.0.0.2", named.port) as pinned:
        plays_cleanly(f"localhost:{named.port}", pinned_ip="127.0.0.2", fresh_connections=True)
    assert named.connections == 0
    assert {request.headers["host"] for request in pinned.requests} == {f"localhost:{named.port}"}


@pytest.mark.parametrize("fresh", [False, True])
@pytest.mark.parametrize("host", ["127.0.0.1", "::1"])
def test_localhost_reaches_a_bot_on_either_loopback_address(host, fresh):
    if host == "::1" and not socket.has_dualstack_ipv6():
        pytest.skip("this machine has no IPv6")
    with SocketBot(ROCK, host) as bot:
        plays_cleanly(f"LocalHost:{bot.port}", fresh_connections=fresh)
        plays_cleanly(bot.url)


def test_a_proxy_in_the_environment_catches_no_call(monkeypatch):
    with SocketBot(ROCK) as proxy, SocketBot(ROCK) as bot:
        for name in ("http_proxy", "all_proxy", "ALL_PROXY"):
            monkeypatch.setenv(name, proxy.url)
        for name in ("no_proxy", "NO_PROXY"):
            monkeypatch.delenv(name, raising=False)
        plays_cleanly(bot.url)
    assert proxy.connections == 0


def test_a_bot_that_is_down_has_no_connection_and_plays_again_once_it_is_back():
    url = unused_url()
    with Seat(url) as seat:
        assert seat.start().fault == "no-connection"
        with SocketBot(ROCK, port=int(url.rpartition(":")[2])):
            assert seat.ask().move == "ROCK"


def test_a_bot_is_not_blamed_while_the_arena_has_no_port_to_call_from(monkeypatch):
    # A refusal stands in for the error, which only a change to the whole machine's settings brings about.
    monkeypatch.setattr(client, "OUT_OF_PORTS", (errno.ECONNREFUSED,))
    url = unused_url()
    with Seat(url, deadline=1) as seat:
        seat.line.ask(None)
        seat.loop.run_until(lambda: seat.loop.now > 1.2)
        with SocketBot(ROCK, port=int(url.rpartition(":")[2])) as bot:
            seat.loop.run_until(lambda: seat.answers)
    assert (seat.answers[0].move, seat.answers[0].seconds < 1, bot.calls) == ("ROCK", True, ["GET /move"])


@pytest.fixture
def certificate(tmp_path):
    key = ec.generate_private_key(ec.SECP256R1())
    name = x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, "localhost")])
    now, day = datetime.datetime.now(datetime.UTC), datetime.timedelta(days=1)
    signed = (
        x509.CertificateBuilder(name, name, key.public_key(), 1, now - day, now + day)
        .add_extension(x509.SubjectAlternativeName([x509.DNSName("localhost")]), critical=False)
        .sign(key, hashes.SHA256())
    )
    pem = serialization.Encoding.PEM
    private = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    (tmp_path / "bot.pem").write_bytes(signed.public_bytes(pem) + private)
    return tmp_path / "bot.pem"


def test_an_https_bot_plays_once_its_certificate_is_trusted(certificate, monkeypatch):
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(certificate)
    with SocketBot(ROCK, tls=tls) as bot:
        with Seat(f"https://localhost:{bot.port}") as seat:
            assert seat.start().failure[:2] == ("no-connection", "Its TLS certificate is not trusted.")
        monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
        assert not plays_cleanly(f"https://localhost:{bot.port}").line.fresh_connections
