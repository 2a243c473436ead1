from django.urls import path

from arena.base.bus.feeds import Topic
from arena.base.web.viewers import feed
from arena.core.tournaments.history import find_tournament
from arena.core.tournaments.models import Tournament
from arena.core.tournaments.records import live_state, summary
from arena.features.watching.tournaments.shared_view import view_for_feed
from games.contract import Message

LATEST = 20


def load_one(tournament_id: int) -> Message:
    return live_state(view_for_feed(find_tournament(tournament_id)))


def load_latest() -> Message:
    latest = list(Tournament.objects.listed()[:LATEST])
    return {"tournaments": [summary(it, it.shown_status) for it in latest]}


urlpatterns = [
    path("ws/tournaments/<int:tournament_id>", feed(Topic.TOURNAMENT, load_one, pause=0.7, staggered=True)),
    path("ws/tournaments", feed(Topic.TOURNAMENTS, load_latest, pause=0.5, staggered=True)),
]
