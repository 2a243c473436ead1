"""The public pages."""

from typing import Any

from django.core.paginator import Paginator
from django.db.models import OuterRef
from django.db.models.functions import Coalesce
from django.http import HttpResponse
from django.shortcuts import render
from django.views.decorators.gzip import gzip_page

from arena.base.web.request import Request
from arena.core.bots import policy
from arena.core.bots.models import Bot
from arena.core.matches.models import Status
from arena.core.tournaments.history import find_tournament
from arena.core.tournaments.models import BEFORE_START, Entrant, Tournament
from arena.features.watching.tournaments.diagrams import TournamentView
from arena.features.watching.tournaments.shared_view import view_for_page

TOURNAMENTS_PER_PAGE = 24
MATCHES_PER_PAGE = 12


def tournament_list(request: Request) -> HttpResponse:
    # A subquery, so that only the page's own rows are counted.
    last_seed = Entrant.objects.filter(tournament=OuterRef("pk")).order_by("-number").values("number")[:1]
    listed = Tournament.objects.listed().select_related("event").annotate(entered=Coalesce(last_seed, 0))
    page = Paginator(listed, TOURNAMENTS_PER_PAGE).get_page(request.GET.get("page"))
    return render(request, "features/watching/tournaments/list.html", {"page": page})


@gzip_page
def tournament_page(request: Request, tournament_id: int) -> HttpResponse:
    tournament = find_tournament(tournament_id)
    view = view_for_page(tournament)
    entered = {entrant.bot_id for entrant in view.entrants if not entrant.withdrawal}
    own = Bot.objects.filter(pk__in=request.actor.bot_ids, game=tournament.game).exclude(policy.BARRED)
    own_bots = [(bot, bot.pk in entered) for bot in own if tournament.takes_sign_ups or bot.pk in entered]
    context = {"view": view, "own_bots": own_bots, "may_leave": tournament.status in BEFORE_START}
    return render(request, "features/watching/tournaments/detail.html", context | match_list(request, view))


def match_list(request: Request, view: TournamentView) -> dict[str, Any]:
    """A page of the matches that have begun, latest first. Each `seed` in the query keeps to that entrant's."""
    asked = request.GET.getlist("seed")
    among = [entrant for entrant in view.entrants if str(entrant.number) in asked]
    numbers = {entrant.number for entrant in among}
    own = [it for it in reversed(view.schedule) if numbers.issubset(it.fixture.entrants)]
    begun = [scheduled for scheduled in own if scheduled.match_id and scheduled.status != Status.QUEUED]
    page = Paginator(begun, MATCHES_PER_PAGE).get_page(request.GET.get("page"))
    return {"page": page, "cards": view.cards(page), "among": among}
