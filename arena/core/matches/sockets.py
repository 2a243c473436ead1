from django.urls import path

from arena.base.bus.feeds import Topic
from arena.base.web.viewers import feed
from arena.core.matches.records import public_match, snapshot_order, stored_snapshot
from games.contract import Message


def _load(match_id: int) -> Message:
    return stored_snapshot(public_match(match_id))


urlpatterns = [
    path("ws/matches/<int:match_id>", feed(Topic.MATCH, _load, order=snapshot_order)),
    path("ws/matches", feed(Topic.MATCHES, pause=0.5)),
]
