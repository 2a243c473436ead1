import time
from datetime import timedelta

import pytest
from django.utils import timezone

from arena.base.actors import OPERATOR
from arena.core.matches.leases import LeaseLost, end_expired_leases
from arena.core.matches.models import Claim, Lease, Match, Recording
from arena.core.matches.operations import start_match, step_match
from arena.play.workers import inline
from arena.play.workers.storage import store
from arena.play.workers.worker import Worker
from games.builtin.dynamite.bots import BOTS
from tests.support.bots import SocketBot, plays

pytestmark = pytest.mark.usefixtures("database")


def expire(worker):
    Lease.objects.filter(pk=worker.lease.pk).update(expires_at=timezone.now() - timedelta(seconds=1))
    end_expired_leases()


def run_another_worker(until):
    worker = Worker("another worker")
    try:
        inline.play(worker, until)
    finally:
        worker.close()


def stored(match):
    return Match.objects.get(pk=match.pk)


def test_a_lost_match_starts_again_from_the_start_with_no_fault(worker, play):
    with SocketBot(plays("dynamite", "PAPER")) as bot:
        match = start_match(OPERATOR, "dynamite", [bot.url, "house:rock"], {"points_to_win": 60}, pace=40)
        play(lambda: stored(match).rounds_played)
        expire(worker)
        assert (stored(match).status, stored(match).rounds_played) == ("queued", 0)
        assert not Claim.objects.exists() and not Recording.objects.exists()
        Match.objects.update(pace=None)
        run_another_worker(lambda: stored(match).ended)
    assert bot.calls[-121:] == ["POST /start", *["GET /move", "POST /move"] * 60]
    assert [(seat.score, seat.faults) for seat in match.seats.all()] == [(60, 0), (0, 0)]


def test_a_worker_that_lost_its_lease_can_neither_write_nor_call(worker, play, monkeypatch):
    with SocketBot(plays("dynamite", "PAPER")) as bot:
        match = start_match(OPERATOR, "dynamite", [bot.url, "house:rock"], {"max_rounds": 10_000}, pace=50)
        play(lambda: len(bot.calls) > 4)
        expire(worker)
        runner = worker.runners[match.pk]
        store(worker.lease, [runner], [])
        assert stored(match).rounds_played == 0 and not Recording.objects.exists()

        woke_at = time.time() + 3600
        monkeypatch.setattr(time, "time", lambda: woke_at)
        # One call may be on its way already.
        calls = len(bot.calls) + 1
        with pytest.raises(LeaseLost):
            worker.loop.run_until(lambda: len(bot.calls) > calls)


def test_a_match_is_void_at_the_fourth_loss_and_orderly_stops_do_not_count():
    match = start_match(OPERATOR, "dynamite", ["house:rock", "house:rock"], pace=0.1)
    for lost in ["", "", "", "", "a worker", "a worker", "a worker", "a worker"]:
        assert stored(match).status == "queued"
        worker = Worker("worker")
        inline.play(worker, lambda: stored(match).status == "running")
        worker.close(lost=lost)
    assert (stored(match).status, stored(match).note) == (
        "void",
        "The arena lost a worker 4 times in this match.",
    )


def test_a_stepped_war_resumes_at_its_battle(worker, play):
    with SocketBot(plays("attrition", 2)) as bot:
        war = start_match(OPERATOR, "attrition", [bot.url, "house:one-soldier"], stepped=True)
        step_match(OPERATOR, war.pk, after=0, rounds=2)
        play()
        answer, bot.behaviour = bot.behaviour, lambda request: request.pause()
        step_match(OPERATOR, war.pk, after=2)
        play(lambda: len(bot.calls) == 3)
        expire(worker)
        bot.behaviour = answer
        run_another_worker(lambda: stored(war).status == "paused")
    assert stored(war).rounds_played == 3
    assert [(seat.score, seat.faults) for seat in war.seats.all()] == [(100, 0), (97, 0)]


def test_a_house_bot_that_crashes_voids_its_match_and_no_other(play, monkeypatch):
    rock = next(bot for bot in BOTS if bot.name == "rock")
    monkeypatch.setattr(rock, "move", lambda self, question: 1 / 0)
    broken = start_match(OPERATOR, "dynamite", ["house:rock", "house:random"])
    sound = start_match(OPERATOR, "dynamite", ["house:random", "house:random"])
    play()
    assert (stored(broken).status, stored(sound).status) == ("void", "finished")
