"""A line and its player, in simulated time."""

from random import Random

import pytest

from arena.core.matches.leases import LEASE_SECONDS
from arena.core.matches.models import Purpose
from arena.play.connected.history import History
from arena.play.connected.request_queue import SECONDS_AT_A_BREAKPOINT, SECONDS_UNTIL_GONE
from games.registry import get_game
from tests.play.simulation import world as simulation
from tests.play.simulation.bots import IGNORES, MOVES, Kit


@pytest.fixture
def world(monkeypatch):
    simulation.install(monkeypatch)
    return simulation.World()


def kit(world, plan=lambda match, number: (0, MOVES)):
    bot = Kit(world, plan)
    bot.connect()
    return bot


def match(world, *bots, purpose=Purpose.TOURNAMENT, throws=3, **settings):
    return world.add_match(
        "rps", get_game("rps").read_settings({"throws": throws, **settings}), bots, purpose
    )


def heard(bot, *types):
    return [(it["type"], it.get("round")) for it in bot.heard if it["type"] in types]


def faults(fixture):
    return [(it.round, it.seat, it.kind) for it in fixture.referee.transcript.faults]


@pytest.mark.parametrize("seed", range(5))
def test_a_bus_that_loses_a_third_of_its_messages_costs_no_move_and_repeats_none(world, seed):
    dice, ada = Random(seed), kit(world)
    world.loses_message = lambda: dice.random() < 1 / 3
    played = match(world, ada, kit(world), throws=40)
    world.run()
    rounds = [(kind, number) for number in range(1, 41) for kind in ("turn", "result")]
    assert heard(ada, "start", "turn", "result")[:80] == [("start", None), *rounds[:-1]]
    assert not faults(played)


def test_a_silent_bot_times_out_at_its_deadline(world):
    played = match(world, kit(world, lambda match, number: (0, IGNORES)), kit(world), deadline=2)
    world.run()
    assert faults(played) == [(0, 0, "timeout")] and 2 < world.now < 3


def test_a_bot_that_thinks_plays_its_oldest_matches_first(world):
    ada, bob = kit(world, lambda match, number: (0.5 * bool(number), MOVES)), kit(world)
    played = [match(world, ada, bob, throws=10) for _ in range(10)]
    world.run()
    # Its own thinking is 50 s.
    assert played[0].ended_at < 12 and 50 < world.now < 55


def test_a_bot_that_has_gone_takes_its_faults_in_turn_and_then_all_at_once(world):
    ada, bob = kit(world), kit(world)
    played = [match(world, ada, bob, throws=200) for _ in range(30)]
    world.after(2, ada.hang_up)
    world.run(lambda: world.now > 60)
    assert 8 < sum(len(faults(it)) for it in played) < 12 and not any(it.ended_at for it in played)
    world.run()
    assert world.now < SECONDS_UNTIL_GONE + 30


def test_a_late_answer_gives_the_next_match_its_whole_deadline(world):
    ada, bob = kit(world, lambda match, number: (4 * bool(number), MOVES)), kit(world)
    hasty = match(world, ada, bob, purpose=Purpose.GUEST, deadline=0.1)
    world.run(lambda: hasty.ended_at)
    final = match(world, ada, bob)
    world.run()
    assert len(faults(hasty)) == 3 and not faults(final)


@pytest.mark.parametrize(("purpose", "longest"), [(Purpose.TOURNAMENT, 3), (Purpose.PRACTICE, 303)])
def test_a_breakpoint_holds_up_practice_but_no_tournament(world, purpose, longest):
    ada, bob = (
        kit(world, lambda match, number: (0, IGNORES if (match, number) == (1, 1) else MOVES)),
        kit(world),
    )
    match(world, ada, kit(world), purpose=Purpose.DEBUG)
    world.run(lambda: world.now > 1)
    other = match(world, ada, bob, purpose=purpose)
    world.run(lambda: other.ended_at)
    assert not faults(other) and world.now < longest
    assert (world.now > SECONDS_AT_A_BREAKPOINT) == (purpose is Purpose.PRACTICE)


def test_the_matches_of_a_worker_that_died_do_not_fill_a_bot_for_ever(world):
    ada, bob = kit(world, lambda match, number: (number, MOVES)), kit(world)
    ada.capacity = 2
    ada.connect()
    lost = [match(world, ada, bob) for _ in range(2)]
    world.run(lambda: world.now > 1)
    for fixture in lost:
        fixture.ended_at = world.now
    world.crash(web_too=False)
    later = match(world, ada, bob)
    world.run()
    assert [it["finished"] for it in ada.heard if it["type"] == "end"] == [False, False]
    assert not faults(later) and world.now < LEASE_SECONDS + 12


def test_the_end_of_an_earlier_line_does_not_close_a_match_that_has_moved_on(world):
    ada, bob = kit(world, lambda match, number: (number, MOVES)), kit(world)
    played = match(world, ada, bob)
    world.run(lambda: world.now > 1.5)
    ada.hang_up()
    world.start_again(played.runner)
    world.after(0.5, ada.connect)
    world.run()
    assert heard(ada, "start", "end") == [("start", None)] * 2 and not faults(played)


def test_history_gives_back_exactly_what_follows_any_message():
    history, entries = History(), [(number, f'{{"é":{number}}}') for number in range(0, 400, 2)]
    for entry in entries:
        history.append(*entry)
    for after in range(-1, 401):
        assert list(history.after(after)) == [entry for entry in entries if entry[0] > after]
    history.keep_only_the_first()
    assert list(history.after(-1)) == entries[:1]
