import json

from django.http import HttpResponse
from django.shortcuts import render

from arena.base.web.request import Request, number_in
from arena.core.bots import policy
from arena.core.bots.models import Kind
from arena.core.events.models import Room, chosen_event
from arena.core.tournaments.history import find_tournament
from arena.core.tournaments.models import Tournament
from arena.features.watching.projector import choosing
from arena.features.watching.tournaments.diagrams import TournamentView
from games.registry import all_games

BOTS_ON_THE_WALL = 60


def projector(request: Request) -> HttpResponse:
    """The same for the organiser as for a guest, since it is the organiser's laptop that drives the wall."""
    tournament: Tournament | None
    if tournament_id := number_in(request, "tournament"):
        tournament = find_tournament(tournament_id)
        event = tournament.event
    else:
        event = chosen_event(number_in(request, "event"))
        tournament = choosing.tournament_on_show(event)
    view = TournamentView(tournament) if tournament else None
    featured = (
        choosing.matches_to_show(view) if view and view.started else choosing.casual_matches_to_show(event)
    )
    joined = policy.roster(event).exclude(kind=Kind.HOUSE)
    context = {
        "room": Room.get(),
        "event": event,
        "view": view,
        "frozen": bool(view and view.frozen) or bool(event and event.frozen_at),
        "featured": json.dumps(featured),
        "paces": json.dumps({slug: game.pace for slug, game in all_games().items()}),
        "joined": joined.count(),
        "newest": joined.order_by("-pk")[:BOTS_ON_THE_WALL],
    }
    return render(request, "features/watching/projector/projector.html", context)
