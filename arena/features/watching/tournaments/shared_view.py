"""Spares a watched tournament from being read and drawn once for every phone in the room.

Each frame of its feed sends all its viewers to fetch the page. They share the view that the frame was made from.
"""

import time
from functools import cached_property

from django.template.loader import render_to_string

from arena.core.tournaments.models import Tournament
from arena.features.watching.tournaments.diagrams import TournamentView

SECONDS_SHARED = 1.5


class SharedView(TournamentView):
    """With the parts of the page that are slow to draw and the same for everyone."""

    @cached_property
    def standings_html(self) -> str:
        return render_to_string(
            "features/watching/tournaments/standings.html", {"view": self, "linked": True}
        )

    @cached_property
    def diagram_html(self) -> str:
        return render_to_string(self.diagram, {"view": self})


_shared: dict[int, tuple[float, SharedView]] = {}


def view_for_feed(tournament: Tournament) -> SharedView:
    view, now = SharedView(tournament), time.monotonic()
    for tournament_id, (until, _) in list(_shared.items()):
        if until < now:
            _shared.pop(tournament_id, None)
    _shared[tournament.pk] = now + SECONDS_SHARED, view
    return view


def view_for_page(tournament: Tournament) -> SharedView:
    until, view = _shared.get(tournament.pk, (0, None))
    if view and time.monotonic() < until and view.tournament.revision == tournament.revision:
        return view
    return SharedView(tournament)
