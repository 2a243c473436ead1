from django.urls import path

from arena.base.bus.feeds import Topic
from arena.base.web.viewers import feed
from arena.core.events.models import find_event
from arena.features.watching.projector.progress import Wall
from arena.features.watching.projector.slides import wall_record
from games.contract import Message

SECONDS_BETWEEN_READS = 0.4


def load_wall(event_id: int | None = None, tournament_id: int | None = None) -> Message:
    wall = Wall(event_id, tournament_id)
    wall.keep_time()
    return wall_record(wall)


def _load_event(event_id: int) -> Message:
    return load_wall(find_event(event_id).pk)


_wall = feed(Topic.WALL, load_wall, pause=SECONDS_BETWEEN_READS, by_the_clock=True)
_event_wall = feed(Topic.WALL, _load_event, pause=SECONDS_BETWEEN_READS, by_the_clock=True)

# Viewers share a feed when the values of their arguments are the same, so the last two routes add one.
urlpatterns = [
    path("ws/wall", _wall),
    path("ws/wall/events/<int:event_id>", _event_wall),
    path("ws/wall/outside-events", _wall, {"tournament_id": None, "event_id": 0}),
    path("ws/wall/tournaments/<int:tournament_id>", _wall, {"event_id": None}),
]
