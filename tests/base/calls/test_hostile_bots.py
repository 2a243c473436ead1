"""No reply can do worse than earn its bot a named fault."""

import random
import time
import tracemalloc

import pytest

from arena.base.calls import client
from games.faults import EXCERPT_LENGTH, FaultKind
from tests.base.calls.seat import BRIEFING, Seat
from tests.support.bots import MISBEHAVIOURS, SocketBot, on_moves, plays, reply
from tests.support.bots.behaviours import hangs_up


@pytest.mark.parametrize("game", ["dynamite", "attrition"])
@pytest.mark.parametrize("name", MISBEHAVIOURS)
def test_each_misbehaviour_gets_its_fault_within_the_deadline_and_the_line_goes_on(name, game):
    misbehave, kind = MISBEHAVIOURS[name]
    deadline, move = 0.5 if kind == "timeout" else 20, 7 if game == "attrition" else "ROCK"
    with SocketBot(on_moves(misbehave)) as bot, Seat(bot.url, game, deadline) as seat:
        seat.start()
        began, answer = seat.loop.now, seat.ask()
        assert (answer.fault, answer.move) == (kind, None)
        # By the loop's own clock, which leaves out the time for which a busy machine stalls the test.
        assert (deadline <= seat.loop.now - began < deadline + 1) == (kind == "timeout")
        assert len(answer.failure.reply) <= EXCERPT_LENGTH
        assert "\0" not in answer.failure.reply
        assert "127.0.0.1" not in answer.failure.message
        bot.behaviour = plays(game, move)
        assert seat.ask().move == move
    assert [request.path for request in bot.requests if request.path != "/start"] == ["/move"] * 2


def test_an_endless_reply_to_a_report_is_cut_off_without_being_kept():
    with SocketBot(MISBEHAVIOURS["endless body"][0]) as bot, Seat(bot.url) as seat:
        tracemalloc.start()
        fault = seat.tell().fault
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
    assert fault == "too-large"
    assert peak < client.IGNORED_BYTES / 10


def test_a_redirect_is_not_followed():
    with SocketBot(plays("dynamite", "ROCK")) as elsewhere:
        moved = reply(b"", 302, Location=f"{elsewhere.url}/move")
        with SocketBot(lambda request: moved) as bot, Seat(bot.url) as seat:
            assert seat.ask().failure.message == "The reply has status 302. Redirects are not followed."
    assert elsewhere.connections == 0


def test_a_second_reply_that_trails_the_first_is_a_fault_and_never_the_answer_to_a_later_call(monkeypatch):
    monkeypatch.setattr(client, "SETTLING_SECONDS", 1)

    def twice(request):
        request.sock.sendall(reply("ROCK"))
        request.pause(0.02)
        return reply("PAPER")

    with SocketBot(twice) as bot, Seat(bot.url) as seat:
        assert seat.ask().failure.message == "It sent two replies to one request."
        assert "PAPER" not in [seat.ask().move for _ in range(5)]


def test_a_reply_that_comes_after_the_deadline_is_never_the_answer_to_the_next_call():
    with SocketBot(plays("dynamite", "ROCK", delay=0.6)) as bot, Seat(bot.url, deadline=0.5) as seat:
        assert seat.ask().fault == "timeout"
        bot.behaviour = plays("dynamite", "PAPER", delay=0.15)
        assert seat.ask().move == "PAPER"


def test_an_honest_bot_plays_beside_every_hostile_one_on_one_loop():
    bots = [SocketBot(misbehave) for misbehave, _ in MISBEHAVIOURS.values()]
    with SocketBot(plays("dynamite", ["ROCK", "PAPER"])) as honest, Seat(honest.url) as seat:
        hostile = [Seat(bot.url, deadline=1, loop=seat.loop) for bot in bots]
        for other in hostile:
            other.line.ask(None)
        assert seat.play(20) == ["ROCK", "PAPER"] * 10
        seat.loop.run_until(lambda: all(other.faults for other in hostile))
        for other, bot in zip(hostile, bots, strict=True):
            other.line.close()
            bot.stop()
    assert seat.faults == []


def test_a_bot_is_not_charged_while_the_arena_is_stalled():
    with SocketBot(plays("dynamite", "ROCK")) as bot, Seat(bot.url, deadline=0.5) as seat:
        seat.line.start(BRIEFING)
        time.sleep(1)
        seat.loop.run_until(lambda: seat.answers)
    assert seat.faults == []
    assert seat.answers[0].seconds < 0.5


def mangled(dice, data):
    data = bytearray(data)
    for _ in range(dice.randint(1, 4)):
        at = dice.randrange(len(data) + 1)
        junk = dice.choice(
            [dice.randbytes(dice.randint(0, 4)), b"\r\n", b"9" * 30, b"\xff", b"\\ud800", b"-", b"["]
        )
        data[at : at + dice.randint(0, 6)] = junk
    return bytes(data)


@pytest.mark.parametrize(("game", "body"), [("dynamite", b'"ROCK"'), ("attrition", b'{"soldiers": 1e1}')])
def test_a_mangled_reply_gives_a_legal_move_or_a_named_fault(game, body):
    dice = random.Random(1)
    chunked = b"HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n%x\r\n%s\r\n0\r\n\r\n" % (
        len(body),
        body,
    )
    whole = [chunked, reply(body, Content_Encoding="identity", Set_Cookie="a=b", Retry_After=1)]
    with SocketBot(None) as bot, Seat(bot.url, game, fresh_connections=True) as seat:
        for _ in range(600):
            sent = mangled(dice, dice.choice(whole)) if dice.random() < 0.7 else reply(mangled(dice, body))
            bot.behaviour = hangs_up(sent)
            answer = seat.ask()
            if answer.failure:
                assert FaultKind(answer.fault) != FaultKind.TIMEOUT
                answer.failure.reply.encode()
            else:
                assert answer.move == "ROCK" or 0 <= answer.move <= 10**9
    assert {"bad-http", "no-move", "connection-lost"} <= set(seat.faults)
    assert len(bot.requests) == 600
