from django.urls import path

from arena.live.viewers import feed
from arena.tournaments.audience import view_for_feed
from arena.tournaments.history import find_tournament
from arena.tournaments.models import Tournament
from arena.tournaments.overview import frozen_tournaments, shown_stage
from arena.tournaments.records import live_state, summary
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
