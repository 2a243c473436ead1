from django.template.loader import render_to_string
from django.urls import path

from arena.base import bus
from arena.base.bus.feeds import Topic
from arena.base.bus.messages import Changed
from arena.base.web.viewers import feed, read_again
from arena.core.events.models import Room
from arena.features.watching.pages.listings import front_page_matches
from games.contract import Message


def _load() -> Message:
    """Rendered once for the whole room, which would otherwise ask for it again after every match."""
    matches = front_page_matches(Room.get().event)
    return {"html": render_to_string("features/watching/pages/match_cards.html", {"matches": matches})}


urlpatterns = [path("ws/front", feed(Topic.FRONT, _load, pause=1))]

bus.subscribe(Changed, lambda it: read_again([Topic.FRONT]) if Topic.MATCHES in it.topics else None)
