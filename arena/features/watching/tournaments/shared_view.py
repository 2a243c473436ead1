"""One reading of a tournament for all its viewers, who fetch its page together each time that its feed speaks."""

import time
from functools import cached_property

from django.template.loader import render_to_string

from arena.base.cache import Cache
from arena.core.tournaments.models import UNDER_WAY, Tournament
from arena.features.watching.tournaments.diagrams import TournamentView

SECONDS_SHARED = 1.5
# A larger one that is under way is so slow to draw that pages share it for longer.
MATCHES_QUICK_TO_DRAW = 200
SECONDS_SHARED_IF_LARGE = 5


class SharedView(TournamentView):
    """With the parts of the page that are slow to draw and the same for everyone."""

    was_shown = False

    @property
    def is_large(self) -> bool:
        return len(self.schedule) > MATCHES_QUICK_TO_DRAW

    @cached_property
    def standings_html(self) -> str:
        context = {"view": self, "linked": True}
        return render_to_string("features/watching/tournaments/standings.html", context)

    @cached_property
    def diagram_html(self) -> str:
        return render_to_string(self.diagram, {"view": self})


_shared = Cache[SharedView]()


def view_for_feed(tournament: Tournament) -> SharedView:
    key = tournament.pk, tournament.revision

    def read() -> SharedView:
        view, earlier = SharedView(tournament), _shared.peek(key)
        if earlier and earlier.is_large and earlier.was_shown:
            # Drawn before the feed speaks, so that no viewer waits for it.
            _ = view.standings_html, view.diagram_html, view.seconds_left
        return view

    return _shared.renew(key, object(), read)


def view_for_page(tournament: Tournament) -> SharedView:
    key = tournament.pk, tournament.revision
    if (earlier := _shared.peek(key)) and earlier.is_large and tournament.status in UNDER_WAY:
        view = _shared.peek(key, SECONDS_SHARED_IF_LARGE)
        view = view or _shared.renew(key, int(time.monotonic()), lambda: SharedView(tournament))
    else:
        view = _shared.peek(key, SECONDS_SHARED) or SharedView(tournament)
    view.was_shown = True
    return view
