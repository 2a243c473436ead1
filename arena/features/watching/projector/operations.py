"""What the organiser's remote does to the wall."""

from django.utils import timezone

from arena.base.actors import Actor
from arena.base.bus import feeds
from arena.base.bus.feeds import Topic
from arena.base.database import exclusive
from arena.core.tournaments.models import UNDER_WAY, Tournament
from arena.features.watching.projector import holding
from arena.features.watching.projector.models import Remote
from arena.features.watching.projector.progress import Wall


def set_switches(actor: Actor, *, paused: bool | None = None, **holds: bool) -> None:
    """Changes what is given."""
    actor.require_organiser("control the wall")
    with exclusive():
        remote = Remote.get()
        if paused is not None:
            remote.paused_at = timezone.now() if paused else None
        for switch, is_on in holds.items():
            setattr(remote, switch, is_on)
        remote.save()
        for tournament in Tournament.objects.filter(status__in=UNDER_WAY) if holds else ():
            holding.hold(tournament)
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
