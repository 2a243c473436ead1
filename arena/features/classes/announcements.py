"""A line from the organiser to every page, the wall and every connected bot."""

from django.db import transaction

from arena.base import bus, limits
from arena.base.actors import Actor
from arena.base.bus import feeds
from arena.base.bus.feeds import Topic
from arena.base.bus.messages import Announced
from arena.base.database import exclusive
from arena.base.names import printable
from arena.core.events.models import Room
from games.errors import Refusal


def announce(actor: Actor, typed: str) -> str:
    """Pages show it until the next one. An empty line takes it down."""
    actor.require_organiser("make an announcement")
    line = printable(typed)
    if len(line) > limits.ANNOUNCEMENT_LENGTH:
        raise Refusal(
            f"An announcement has at most {limits.ANNOUNCEMENT_LENGTH} characters, not {len(line)}."
        )
    with exclusive():
        room = Room.get()
        if line != room.announcement:
            room.announcement = line
            room.save()
            feeds.changed(Topic.ANNOUNCEMENT)
            if line:
                transaction.on_commit(lambda: bus.to_web(Announced(line)))
    return line
