"""The line and a connection, joined by a bus that the test can break."""

from random import Random

import orjson
import pytest

from arena.base import bus
from arena.base.calls.loop import Loop
from arena.play.connected import conversations, deadlines, line, players
from arena.play.connected.connection import Connection
from arena.play.connected.history import History
from arena.play.connected.identities import Identity
from arena.play.connected.messages import read_place
from games.referee import Referee
from games.registry import get_game


class Seat:
    def __init__(self, monkeypatch):
        monkeypatch.setattr(deadlines, "SECONDS_BETWEEN_PROBES", 0.002)
        monkeypatch.setattr(conversations, "SECONDS_BETWEEN_RESENDS", 0)
        self.loop, self.answers, self.carried = Loop(), [], []
        bus.connect(self.carried.append)
        game = get_game("dynamite")
        self.referee = Referee(game, game.read_settings({"points_to_win": 60}), 2)
        self.connection = Connection(Identity("bot:1", "ada", "dynamite", 1), "1", None, (), None)
        monkeypatch.setitem(players._connections, "bot:1", self.connection)

    def open(self, deadline):
        self.line = line.SocketLine(
            self.loop,
            self.referee,
            1,
            0,
            ["ada", "bob"],
            1,
            deadline,
            lambda *answer: self.answers.append(answer),
        )
        self.line.start({})

    def turn(self, arrives=lambda: True):
        self.loop.turn(0.001)
        while self.carried:
            message = self.carried.pop(0)
            if arrives():
                bus.deliver(message)
        return [orjson.loads(text) for text in self.connection.take()]

    def reply(self, request):
        kind = "ready" if request["type"] == "start" else "move"
        self.connection.hear([orjson.dumps({"type": kind, "id": request["id"], "move": "PAPER"})])


@pytest.fixture
def seat(monkeypatch):
    seat = Seat(monkeypatch)
    yield seat
    seat.line.close()
    seat.loop.close()
    bus.connect(None)


@pytest.mark.parametrize("seed", range(5))
def test_a_bus_that_loses_a_third_of_its_messages_costs_no_move_and_repeats_none(seat, seed):
    dice, heard = Random(seed), []
    seat.open(deadline=None)
    while True:
        for message in seat.turn(lambda: dice.random() > 1 / 3):
            heard.append((message["type"], message.get("round")))
            if message["type"] != "result":
                seat.reply(message)
        if seat.answers:
            phase, _, move, failure = seat.answers.pop()
            assert failure is None and not seat.answers
            if phase == "move":
                seat.referee.resolve((move, "ROCK"))
                if seat.referee.over:
                    break
                seat.line.tell("ROCK")
            seat.line.ask(None)
    rounds = [(kind, number) for number in range(1, 61) for kind in ("turn", "result")]
    assert heard == [("start", None), *rounds[:-1]]


def test_a_resend_asked_for_before_a_session_moved_is_not_passed_on_after_it(seat, monkeypatch):
    seat.open(deadline=None)
    (start,) = seat.turn()
    seat.reply(start)
    seat.turn()
    seat.connection.conversations.ask_all_lines()
    seat.line.tell("ROCK")
    seat.line.ask(None)
    after = read_place(start["id"])._replace(number=2)
    seat.connection = Connection(seat.connection.identity, seat.connection.id, None, [after], None)
    monkeypatch.setitem(players._connections, "bot:1", seat.connection)
    assert "result" not in [message["type"] for message in seat.turn()]


def test_time_in_which_no_web_process_listened_is_not_charged(seat):
    seat.open(deadline=0.2)
    while seat.loop.now < 0.6:
        seat.loop.turn(0.05)
    (start,) = seat.turn()
    seat.reply(start)
    seat.turn()
    ((_, seconds, _, failure),) = seat.answers
    assert failure is None and seconds <= 0.2


def test_the_reply_of_a_web_process_that_does_not_hold_the_bot_does_not_end_its_time(seat, monkeypatch):
    seat.open(deadline=0.2)
    seat.connection.conversations.ask_all_lines()
    (start,) = seat.turn()
    with monkeypatch.context() as another_process:
        another_process.delitem(players._connections, "bot:1")
        while seat.loop.now < 0.6:
            seat.turn()
    seat.reply(start)
    seat.turn()
    assert [failure for *_, failure in seat.answers] == [None]


def test_a_silent_bot_times_out_while_the_web_process_listens(seat):
    seat.open(deadline=0.05)
    while not seat.answers:
        seat.turn()
    ((phase, seconds, _, failure),) = seat.answers
    assert (phase, seconds, failure.kind) == ("start", 0.05, "timeout")


def test_history_gives_back_exactly_what_follows_any_message():
    history, entries = History(), [(number, f'{{"é":{number}}}') for number in range(0, 400, 2)]
    for entry in entries:
        history.append(*entry)
    for after in range(-1, 401):
        assert list(history.after(after)) == [entry for entry in entries if entry[0] > after]
    history.keep_only_the_first()
    assert list(history.after(-1)) == entries[:1]


def test_the_end_of_an_earlier_line_does_not_close_a_match_that_has_moved_on(seat, monkeypatch):
    seat.open(deadline=None)
    (start,) = seat.turn()
    seat.line.close()
    seat.turn(lambda: False)
    seat.connection = Connection(seat.connection.identity, "2", 5, [read_place(start["id"])], None)
    monkeypatch.setitem(players._connections, "bot:1", seat.connection)
    seat.open(deadline=None)
    seat.connection.conversations.ask_all_lines()
    assert [message["type"] for message in seat.turn()] == ["start"]
