"""The machine's clock may be set back, and the machine must not fall asleep during a tournament."""

import threading
from contextlib import closing, contextmanager
from datetime import timedelta

import pytest
import wakepy
from django.db import connection
from django.utils import timezone

from arena.base.actors import OPERATOR
from arena.core.tournaments import automatic_steps, operations, staying_awake
from arena.entry.cli.arguments import Arguments
from arena.entry.cli.commands.tournament import play_here
from tests.support.waiting import wait_for


@pytest.fixture
def awake(monkeypatch):
    """Holds a mode for each time that wakepy is keeping the machine awake right now."""
    modes, running = [], wakepy.keep.running

    @contextmanager
    def watched(**options):
        with running(**options) as mode:
            modes.append(mode)
            yield mode
            modes.remove(mode)

    monkeypatch.setattr(wakepy.keep, "running", watched)
    return modes


def test_a_server_keeps_the_machine_awake_only_while_a_tournament_is_under_way(create, awake, monkeypatch):
    monkeypatch.setattr(staying_awake, "SECONDS_BETWEEN_LOOKS", 0.01)
    stop, looks = threading.Event(), []

    def watch():
        with closing(connection):
            staying_awake.stay_awake_for_tournaments(lambda: looks.append(1) or stop.is_set())

    create(start=False)
    (thread := threading.Thread(target=watch)).start()
    try:
        wait_for(lambda: len(looks) > 2)
        assert not awake
        tournament = create()
        assert wait_for(lambda: awake)[0].active
        operations.cancel(OPERATOR, tournament.pk)
        wait_for(lambda: not awake)
    finally:
        stop.set()
        thread.join()


def test_a_command_keeps_the_machine_awake_while_it_plays(database, awake, monkeypatch):
    seen, create = [], operations.create_tournament
    monkeypatch.setattr(
        operations, "create_tournament", lambda *words, **more: seen.extend(awake) or create(*words, **more)
    )
    args = Arguments(game="rpsls", format="round-robin", set=[], seed=None, run_with="")
    play_here(args, ["house:rock", "house:random"])
    assert len(seen) == 1 and not awake


def test_a_tournaments_length_keeps_counting_when_the_clock_is_set_back(create, record, monkeypatch):
    tournament = create()
    an_hour_ago = timezone.now() - timedelta(hours=1)
    monkeypatch.setattr(timezone, "now", lambda: an_hour_ago)
    assert record(tournament)["seconds"] == 0
    automatic_steps.on_tick()
    monkeypatch.setattr(timezone, "now", lambda: an_hour_ago + timedelta(seconds=3))
    operations.cancel(OPERATOR, tournament.pk)
    assert record(tournament)["seconds"] == 3
