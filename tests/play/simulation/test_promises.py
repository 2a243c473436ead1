"""The three promises, over 2,000 simulated tournaments. The second test shows that the simulation can fail."""

import pytest

from arena.base.calls.http import HttpLine
from arena.base.calls.outages import Outages
from arena.features.files import line as file_line
from arena.play.connected.request_queue import RequestQueue
from arena.play.workers.runner import Runner
from games.referee import Referee
from tests.play.simulation import world
from tests.play.simulation.scenes import busy_machine, crashed_room, honest_room, schemed_final

SEEDS = {honest_room: 700, schemed_final: 700, crashed_room: 300, busy_machine: 300}


@pytest.fixture(autouse=True)
def simulated(monkeypatch):
    world.install(monkeypatch)


@pytest.mark.parametrize("scene", SEEDS, ids=lambda scene: scene.__name__)
def test_the_promises_hold(scene):
    for seed in range(SEEDS[scene]):
        try:
            scene(seed)
        except AssertionError as error:
            raise AssertionError(f"{scene.__name__}({seed})") from error


def before(owner, name, change):
    """Replaces a method by one that first calls `change`, with the same arguments."""
    method = getattr(owner, name)
    return owner, name, lambda *arguments, **keys: (change(*arguments), method(*arguments, **keys))[1]


def after(owner, name, change):
    method = getattr(owner, name)
    return owner, name, lambda *arguments: (method(*arguments), change(*arguments))[0]


def own_allowance(runner):
    for line in runner.lines.values():
        line.allowance = line.round_trip


def credit_every_seat(referee, transcript):
    referee.clocks = [clock + 0.1 * sum(None in it for it in transcript.moves) for clock in referee.clocks]


def mix_casual_with_scored(queue, request):
    request.scored = queue._scored


CAUSES = {
    "waiting behind other matches is charged": (
        honest_room,
        after(RequestQueue, "answer", lambda queue, *_: setattr(queue, "_free_at", -1)),
    ),
    "the turns of an ended match are forgotten": (
        honest_room,
        after(RequestQueue, "withdraw", lambda queue, request: queue.sent.pop(request.id, None)),
    ),
    "an outage is not noticed": (honest_room, (Outages, "add_witnesses", lambda *_: None)),
    "a dropped call starts the match again": (
        schemed_final,
        before(HttpLine, "_conclude", lambda line, *_: setattr(line, "lost_in_outage", True)),
    ),
    "practice goes on during a final": (
        schemed_final,
        (
            RequestQueue,
            "release",
            lambda queue, now, scored_play, release=RequestQueue.release: (
                [mix_casual_with_scored(queue, it) for it in queue.held.values()],
                release(queue, now, scored_play=queue._scored),
            )[1],
        ),
    ),
    "two silent bots count as an outage": (schemed_final, (Outages, "hear", lambda *_: None)),
    "each seat has its own allowance": (schemed_final, (Runner, "_share_allowance", own_allowance)),
    "a fault is stored before its round": (
        crashed_room,
        after(Runner, "_on_answer", lambda runner, *_: runner._record_failures()),
    ),
    "rebuilt clocks credit seats that were not asked": (
        crashed_room,
        before(Referee, "rebuild", credit_every_seat),
    ),
    "a file is judged by the wall clock": (busy_machine, (file_line, "WALL_CLOCK_SLACK", 1)),
}


@pytest.mark.parametrize("cause", CAUSES)
def test_it_finds_a_fault_whose_cause_is_put_back(cause, monkeypatch):
    scene, patch = CAUSES[cause]
    monkeypatch.setattr(*patch)
    with pytest.raises(AssertionError):
        for seed in range(SEEDS[scene]):
            scene(seed)
