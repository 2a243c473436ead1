from typing import Any

from django.urls import path

from arena.base.bus.feeds import Topic
from arena.base.web.gate import Receive, Scope, Send
from arena.base.web.viewers import feed
from arena.features.watching.projector.progress import Wall
from arena.features.watching.projector.slides import wall_record
from games.contract import Message

SECONDS_BETWEEN_READS = 0.4

_shown: dict[tuple[int | None, int | None], str] = {}
"""The story that each open feed last showed. The time since then counts, however slowly the feed is read."""


def load_wall(event_id: int | None = None, tournament_id: int | None = None) -> Message:
    wall = Wall(event_id, tournament_id, _shown.get((event_id, tournament_id), ""))
    wall.keep_time()
    _shown[event_id, tournament_id] = wall.progress.subject
    # Once a podium is over another tournament may come first, and the next scene would only flash by.
    return load_wall(event_id, tournament_id) if wall.progress.podium_at == wall.now else wall_record(wall)


def _wall_feed() -> Any:
    serve = feed(Topic.WALL, load_wall, pause=SECONDS_BETWEEN_READS, by_the_clock=True)

    async def open_wall(scope: Scope, receive: Receive, send: Send) -> None:
        pin = scope["url_route"]["kwargs"]
        _shown.pop((pin.get("event_id"), pin.get("tournament_id")), None)
        await serve(scope, receive, send)

    return open_wall


# Viewers share a feed when the values of their arguments are the same, so the last route adds one.
urlpatterns = [
    path("ws/wall", _wall_feed()),
    path("ws/wall/events/<int:event_id>", _wall_feed()),
    path("ws/wall/tournaments/<int:tournament_id>", _wall_feed(), {"event_id": None}),
]
