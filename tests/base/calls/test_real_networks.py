"""What a far or uneven network, and a silent name server, do to calls."""

import socket
import threading
import time
from contextlib import ExitStack

import pytest

from arena.base.calls import client
from arena.base.calls.loop import Loop
from tests.base.calls.seat import Seat
from tests.support.bots import SocketBot, plays, reply

ROCK = plays("dynamite", "ROCK")


def splits_its_replies(round_trip, lags):
    def behave(request):
        request.sock.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        request.pause(round_trip)
        request.sock.sendall(reply("ROCK")[:-6])
        request.pause(next(lags))
        return b'"ROCK"'

    return behave


@pytest.mark.parametrize(
    ("round_trip", "lags"),
    [(0, [0.06, 0, 0, 0] * 4), (0.08, [0.06] * 9)],
    ids=["a body is late now and then", "a new connection would cost more than the stall"],
)
def test_jitter_is_not_taken_for_a_stall(round_trip, lags):
    with SocketBot(splits_its_replies(round_trip, iter(lags))) as bot, Seat(bot.url) as seat:
        assert [seat.ask().move for _ in lags] == ["ROCK"] * len(lags)
    assert bot.connections == 1


def test_a_far_bot_is_charged_for_its_thinking_and_little_of_its_round_trip():
    def far(request):
        request.pause(0.25 + 0.5 * (request.method == "GET"))
        return ROCK(request)

    with SocketBot(far) as bot, Seat(bot.url) as seat:
        seat.play(1)
        seat.line.allowance, began = seat.line.round_trip, time.monotonic()
        charged, taken = seat.ask().seconds, time.monotonic() - began
    assert 0.4 < charged < taken - 0.2


@pytest.mark.parametrize("delayed_by_nagle", [False, True])
@pytest.mark.parametrize("start_has_a_body", [False, True])
def test_a_line_end_after_the_body_costs_no_fault(start_has_a_body, delayed_by_nagle, monkeypatch):
    monkeypatch.setattr(client, "SETTLING_SECONDS", 0.5)

    def trails(request):
        if request.method == "POST" and not start_has_a_body:
            return reply()
        request.sock.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, not delayed_by_nagle)
        request.sock.sendall(reply("ROCK"))
        request.pause(0.002)
        return b"\r\n"

    with SocketBot(trails) as bot, Seat(bot.url) as seat:
        assert (seat.play(20), seat.faults) == (["ROCK"] * 20, [])
    assert {request.headers["accept-encoding"] for request in bot.requests} == {"identity"}


def test_a_line_end_that_arrives_with_the_first_body_is_noticed_too():
    with (
        SocketBot(lambda request: ROCK(request) + b"\r\n" * (request.method == "GET")) as bot,
        Seat(bot.url) as seat,
    ):
        assert (seat.play(3), seat.line.fresh_connections) == (["ROCK"] * 3, True)


def test_names_that_never_resolve_keep_their_deadline_and_harm_no_other_bot(monkeypatch):
    over, look_up = threading.Event(), socket.getaddrinfo

    def silent_for_some(host, *arguments, **options):
        if (host.startswith("silent") and over.wait(120)) or host.startswith("unknown"):
            raise socket.gaierror
        return look_up("127.0.0.1", *arguments, **options)

    monkeypatch.setattr(socket, "getaddrinfo", silent_for_some)
    loop = Loop()
    with SocketBot(ROCK) as bot, ExitStack() as stack:
        stack.callback(over.set)
        stuck = [Seat(f"silent-{number}.test:6001", deadline=0.3, loop=loop) for number in range(25)]
        for seat in stuck:
            seat.line.ask(None)
        unknown, healthy = Seat("unknown.test", loop=loop), Seat(f"healthy.test:{bot.port}", loop=loop)
        assert (healthy.play(2), unknown.start().failure.message) == (
            ["ROCK"] * 2,
            "Its host name was not found.",
        )
        loop.run_until(lambda: all(seat.answers for seat in stuck))
        for seat in (*stuck, unknown, healthy):
            seat.line.close()
        loop.close()
        assert {(it.seconds, it.failure.message) for seat in stuck for it in seat.answers} == {
            (0.3, "Its host name was not found within 0.3 s.")
        }
    assert bot.requests[0].headers["host"] == f"healthy.test:{bot.port}"
