from django.urls import path

from arena.base.bus.feeds import Topic
from arena.base.web.viewers import feed
from arena.features.watching.projector.progress import Wall
from arena.features.watching.projector.slides import wall_record
from games.contract import Message


def load_wall(event_id: int | None = None, tournament_id: int | None = None) -> Message:
    wall = Wall(event_id, tournament_id)
    wall.keep_time()
    return wall_record(wall)


_wall = feed(Topic.WALL, load_wall, pause=0.4, by_the_clock=True)

urlpatterns = [
    path("ws/wall", _wall),
    path("ws/wall/events/<int:event_id>", _wall),
    # Viewers share a feed when their arguments are the same, so this route has one more than the last.
    path("ws/wall/tournaments/<int:tournament_id>", _wall, {"event_id": None}),
]
