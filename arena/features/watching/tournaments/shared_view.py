"""One reading of a tournament for all its viewers, who fetch its page together each time that its feed speaks."""

from functools import cached_property

from django.template.loader import render_to_string

from arena.base.cache import Cache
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


_shared = Cache[SharedView]()


def view_for_feed(tournament: Tournament) -> SharedView:
    return _shared.renew((tournament.pk, tournament.revision), object(), lambda: SharedView(tournament))


def view_for_page(tournament: Tournament) -> SharedView:
    return _shared.peek((tournament.pk, tournament.revision), SECONDS_SHARED) or SharedView(tournament)
