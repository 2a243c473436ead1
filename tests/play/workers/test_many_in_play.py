"""What a worker leaves undone, so that a match costs no more among thousands than alone."""

from arena.base import bus
from arena.base.actors import Actor
from arena.base.bus import feeds
from arena.base.bus.feeds import Topic
from arena.base.bus.messages import NewState, Watched
from arena.core.matches.models import Match
from arena.core.matches.operations import start_match
from arena.play.workers import worker as worker_module


def paced_match():
    return start_match(Actor(is_organiser=True), "dynamite", ["house:rock", "house:random"], pace=5)


def test_only_a_match_that_somebody_watches_is_drawn_as_it_goes(play, monkeypatch):
    monkeypatch.setattr(feeds, "_watched_until", {})
    watched, _ = paced_match(), paced_match()
    drawn = []
    bus.subscribe(NewState, drawn.append)
    try:
        play(lambda: Match.objects.filter(rounds_played__gt=0).count() == 2)
        assert not drawn
        bus.to_workers(Watched([Topic.MATCH.of(watched.pk)], first=True))
        assert len(drawn) == 1
        play(lambda: len(drawn) > 3)
    finally:
        bus.unsubscribe(NewState, drawn.append)
    assert {it.topic for it in drawn} == {f"match:{watched.pk}"}


def test_matches_take_turns_at_checkpoints(play, monkeypatch):
    monkeypatch.setattr(worker_module, "MATCHES_PER_CHECKPOINT", 2)
    for _ in range(5):
        paced_match()
    stored = Match.objects.filter(rounds_played__gt=0)
    play(stored.exists)
    assert stored.count() < 5
    play(lambda: stored.count() == 5)
    assert not Match.objects.filter(status="finished").exists()
