"""What the organiser's remote does to the wall."""

from django.db.models import F
from django.utils import timezone

from arena.base.actors import Actor
from arena.base.bus import feeds
from arena.base.bus.feeds import Topic
from arena.base.database import exclusive
from arena.features.watching.projector.models import Progress, Remote
from arena.features.watching.projector.progress import Wall


def set_switches(actor: Actor, *, paused: bool | None, hold_before_final: bool | None) -> None:
    """Changes what is given."""
    actor.require_organiser("control the wall")
    with exclusive():
        remote, now = Remote.get(), timezone.now()
        if paused:
            remote.paused_at = remote.paused_at or now
        elif paused is False and remote.paused_at:
            standing_still = Progress.objects.filter(started_at__lte=remote.paused_at)
            standing_still.update(started_at=F("started_at") + (now - remote.paused_at))
            remote.paused_at = None
        if hold_before_final is not None:
            remote.hold_before_final = hold_before_final
        remote.save()
        feeds.changed(Topic.WALL)


def show_next(actor: Actor, after: str) -> None:
    """Does nothing unless the scene `after` is on, so that a second press cannot skip another."""
    actor.require_organiser("control the wall")
    wall = Wall()
    if wall.key == after and wall.following:
        wall.go_to(wall.following)
        feeds.changed(Topic.WALL)


def start_again(actor: Actor) -> None:
    actor.require_organiser("control the wall")
    wall = Wall()
    wall.go_to(wall.story.scenes[0])
    feeds.changed(Topic.WALL)
