"""Whose time it is, when a bot owes answers in many matches."""

from random import Random
from types import SimpleNamespace

import pytest

from arena.play.connected import backlog as module
from arena.play.connected.backlog import SECONDS_OF_PATIENCE, Backlog
from arena.play.connected.bus_messages import Stakes, StillWaiting


@pytest.fixture
def clock(monkeypatch):
    clock = SimpleNamespace(now=1000.0)
    monkeypatch.setattr(module, "monotonic", lambda: clock.now)
    return clock


def asked(**stakes):
    backlog = Backlog()
    for line, at_stake in stakes.items():
        backlog.add(line, 1, at_stake)
    return backlog


def wait(clock, backlog, seconds):
    """With the lines' probes. Returns what the last of each was told."""
    for _ in range(2 * seconds):
        clock.now += 0.5
        probes = [StillWaiting("bot", line, it.number, it.stakes, 0) for line, it in backlog.requests.items()]
        told = {probe.line: backlog.time_used(probe) for probe in probes}
    return told


def test_a_deadline_begins_when_the_request_before_is_answered_or_has_timed_out(clock):
    backlog = asked(a=Stakes.CASUAL, b=Stakes.TOURNAMENT, c=Stakes.TOURNAMENT)
    assert wait(clock, backlog, 2) == {"a": (2, False), "b": (0, True), "c": (0, True)}
    assert backlog.charge(["a"], 0) == [pytest.approx(2)]
    assert wait(clock, backlog, 5) == {"b": (5, False), "c": (0, True)}
    backlog.drop("b")
    assert wait(clock, backlog, 1) == {"c": (1, False)}
    assert backlog.charge(["c"], 0) == [pytest.approx(1)]


def test_answering_later_requests_does_not_keep_the_oldest_alive(clock):
    backlog = asked(a=Stakes.TOURNAMENT, b=Stakes.CASUAL)
    wait(clock, backlog, 2)
    backlog.charge(["b"], 0)
    assert wait(clock, backlog, 2) == {"a": (4, False)}


def test_the_round_trip_is_not_charged_and_a_slow_answer_pays_for_itself(clock):
    backlog = asked(a=Stakes.CASUAL, b=Stakes.CASUAL)
    clock.now += 1.3
    assert backlog.charge(["a", "b"], 0.3) == pytest.approx([0.01, 0.99])


@pytest.mark.parametrize("seed", range(10))
def test_in_any_order_and_grouping_a_bot_is_charged_just_the_time_in_which_it_owed_an_answer(clock, seed):
    dice, backlog, owing, charged = Random(seed), Backlog(), 0, 0
    for number in range(300):
        if not backlog.requests or dice.random() < 0.7:
            backlog.add(f"line {number}", 1, Stakes.TOURNAMENT)
        clock.now += (seconds := dice.random())
        owing += seconds
        if dice.random() < 0.4 or number == 299:
            lines = list(backlog.requests)
            answered = dice.sample(lines, len(lines) if number == 299 else dice.randint(1, len(lines)))
            charged += sum(backlog.charge(answered, 0))
    assert charged == pytest.approx(owing)


def test_a_breakpoint_holds_up_practice_but_no_tournament(clock):
    backlog = asked(debug=Stakes.DEBUG, practice=Stakes.CASUAL)
    assert wait(clock, backlog, 60)["practice"] == (0, True)
    backlog = asked(debug=Stakes.DEBUG, first=Stakes.TOURNAMENT, second=Stakes.TOURNAMENT)
    told = wait(clock, backlog, 4)
    assert (told["first"], told["second"]) == ((4, False), (0, True))
    backlog.drop("first")
    assert wait(clock, backlog, 1)["second"] == (1, False)


def test_a_bot_that_stays_silent_runs_out_of_patience(clock):
    backlog = asked(a=Stakes.TOURNAMENT, b=Stakes.TOURNAMENT, c=Stakes.TOURNAMENT)
    backlog.drop("a")
    assert wait(clock, backlog, SECONDS_OF_PATIENCE)["c"] == (0, True)
    assert wait(clock, backlog, 1)["c"] == (None, False)


def test_nothing_waits_behind_a_request_whose_worker_died(clock):
    backlog = asked(orphan=Stakes.TOURNAMENT, b=Stakes.TOURNAMENT)
    clock.now += 4
    assert backlog.time_used(StillWaiting("bot", "b", 1, Stakes.TOURNAMENT, 0)) == (0, False)
