import contextlib
import os
import select
import signal
import socket
import subprocess
import sys
import time

import pytest

from arena.base.calls.loop import LONGEST_BUSY_SLICE, Loop
from tests.base.calls.seat import Seat
from tests.support.bots import SocketBot, plays, unused_url


@pytest.fixture(params=["poll", "select"])
def loop(request, monkeypatch):
    if request.param == "select":
        monkeypatch.delattr(select, "poll", raising=False)
    with contextlib.closing(Loop()) as loop:
        yield loop


def test_timers_fire_in_order_unless_cancelled(loop):
    fired = []
    loop.call_later(0.2, lambda: fired.append("last"))
    loop.call_later(0, lambda: fired.append("first"))
    loop.call_later(0.1, lambda: fired.append("never")).cancel()
    loop.run_until(lambda: "last" in fired)
    assert fired == ["first", "last"]
    assert loop.now >= 0.2


def test_cancelled_timers_do_not_pile_up(loop):
    loop.call_later(1, lambda: None)
    for _ in range(20_000):
        loop.call_later(300, lambda: None).cancel()
    assert len(loop._timers) < 2000


def test_a_timer_that_renews_itself_leaves_room_for_sockets(loop):
    heard = []

    def again():
        heard.append("timer")
        loop.call_later(-1, again)

    ours, theirs = socket.socketpair()
    with ours, theirs:
        loop.watch(ours, lambda: heard.append(ours.recv(9)))
        loop.call_later(0, again)
        loop.turn(1)
        theirs.send(b"x")
        loop.run_until(lambda: b"x" in heard)
    assert heard[0] == "timer"


def test_long_work_stops_the_clock_and_short_slices_do_not(loop):
    time.sleep(0.2)
    assert loop.now == LONGEST_BUSY_SLICE
    for _ in range(50):
        loop.turn(0)
        time.sleep(0.004)
    assert loop.now >= 0.2


@pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot stop a process by a signal")
def test_the_clock_stands_still_while_the_process_is_suspended():
    program = (
        "import sys; from arena.base.calls.loop import Loop; loop = Loop(); stop = []\n"
        "loop.watch(sys.stdin, lambda: stop.append(1)); loop.call_later(60, int); print(flush=True)\n"
        "while not stop: loop.turn(60)\n"
        "print(loop.now)"
    )
    began = time.monotonic()
    with subprocess.Popen(
        [sys.executable, "-c", program], stdin=subprocess.PIPE, stdout=subprocess.PIPE
    ) as child:
        child.stdout.readline()
        os.kill(child.pid, signal.SIGSTOP)
        time.sleep(1)
        os.kill(child.pid, signal.SIGCONT)
        listened = float(child.communicate(b"x")[0])
    assert listened < time.monotonic() - began - 0.8


def test_an_idle_loop_sleeps_for_as_long_as_it_may_even_after_calls(loop):
    with SocketBot(plays("dynamite", "ROCK")) as bot:
        seat = Seat(bot.url, loop=loop)
        seat.play(1)
        seat.line.close()
    loop.turn(0)
    began = time.monotonic()
    loop.turn(0.3)
    assert time.monotonic() - began > 0.25


def test_hundreds_of_calls_wait_at_once(loop):
    everyone = 200
    with SocketBot(None) as bot:

        def waits_for_the_rest(request):
            while len(bot.requests) < everyone:
                request.pause(0.05)
            return plays("dynamite", "ROCK")(request)

        bot.behaviour = waits_for_the_rest
        seats = [Seat(bot.url, loop=loop, deadline=60) for _ in range(everyone)] + [
            Seat(unused_url(), loop=loop)
        ]
        for seat in seats:
            seat.line.ask(None)
        loop.run_until(lambda: all(seat.answers for seat in seats))
        for seat in seats:
            seat.line.close()
    assert [seat.answers[0].move for seat in seats] == ["ROCK"] * everyone + [None]
