"""A line from the organiser to every page, the wall and every connected bot."""

from arena.base import bus
from arena.base.actors import Actor
from arena.base.bus import feeds
from arena.base.bus.feeds import Topic
from arena.base.bus.messages import Announced
from arena.base.limits import ANNOUNCEMENT_LENGTH
from arena.base.names import printable
from arena.core.events.models import Room
from arena.features.organiser.operations import set_room
from games.errors import Refusal


def announce(actor: Actor, typed: str) -> str:
    """Pages show it until the next one. An empty line takes it down."""
    actor.require_organiser("make an announcement")
    line = printable(typed)
    if len(line) > ANNOUNCEMENT_LENGTH:
        raise Refusal(f"An announcement has at most {ANNOUNCEMENT_LENGTH} characters, not {len(line)}.")
    if line != Room.get().announcement:
        set_room(actor, {"announcement": line})
        feeds.changed(Topic.ANNOUNCEMENT)
        if line:
            bus.to_web(Announced(line))
    return line
