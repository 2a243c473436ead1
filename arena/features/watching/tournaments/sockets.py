from django.urls import path

from arena.base.web.viewers import feed
from arena.core.tournaments.history import find_tournament
from arena.core.tournaments.models import Tournament
from arena.core.tournaments.overview import frozen_tournaments, shown_stage
from arena.core.tournaments.records import live_state, summary
from arena.features.watching.tournaments.shared_view import view_for_feed
from games.contract import Message

LATEST = 20


def load_one(tournament_id: int) -> Message:
    return live_state(view_for_feed(find_tournament(tournament_id)))


def load_latest() -> Message:
    latest = list(Tournament.objects.listed()[:LATEST])
    frozen = frozen_tournaments()
    return {"tournaments": [summary(it, shown_stage(it, it.pk in frozen)) for it in latest]}


urlpatterns = [
    path("ws/tournaments/<int:tournament_id>", feed("tournament", load_one, pause=0.7)),
    path("ws/tournaments", feed("tournaments", load_latest, pause=0.5)),
]
