"""The admin panel's pages that plan and run a tournament."""

import json
from typing import Any

from django.db.models import QuerySet
from django.http import HttpResponse
from django.shortcuts import render

from arena.base.web.request import Request
from arena.core.bots import policy
from arena.core.bots.models import Bot
from arena.core.events.models import Event, Room, settings_of
from arena.core.tournaments import corrections, entries, operations, timing
from arena.core.tournaments.history import find_tournament, history_of
from arena.core.tournaments.models import BEFORE_START, CORRECTABLE, UNDER_WAY, Stage, Tournament
from arena.core.tournaments.owners import sharing_an_owner
from arena.features.organiser.panel import game_choices, with_values
from arena.features.watching.tournaments.diagrams import TournamentView
from arena.features.watching.tournaments.views import match_list
from games.competition.formats.registry import FORMATS
from games.errors import Refusal
from games.registry import all_games

VOID_SHOWN = 5


def plan_page(request: Request, tournament_id: int | None = None) -> HttpResponse:
    """The form that creates a tournament, or edits one."""
    stored = None if tournament_id is None else find_tournament(tournament_id)
    event, games = Room.get().event, all_games()
    slug = stored.game if stored else event.game if event and event.game in games else next(iter(games))
    usual = operations.Plan(games[slug].usual_format, settings_of(event, slug))
    plan = operations.Plan.of(stored) if stored else usual
    formats = []
    for it in FORMATS.values():
        options = with_values(it.options_for(games[slug]), plan.options if it.slug == plan.format else {})
        suited = [game.slug for game in games.values() if game.most_seats >= it.fewest_seats]
        formats.append((it.slug, it.title, it.tagline, options, suited))
    context = {
        "stored": stored,
        "plan": plan,
        "slug": slug,
        "games": game_choices(slug, plan.settings),
        "formats": formats,
        "rosters": [(each, _roster(each, event)) for each in games],
    }
    return render(request, "features/organiser/tournaments/plan.html", context)


def control_page(request: Request, tournament_id: int) -> HttpResponse:
    tournament = find_tournament(tournament_id)
    view = TournamentView(tournament, reveal=True)
    roster = _roster(tournament.game, tournament.event)
    waiting, under_way = tournament.status in BEFORE_START, tournament.status in UNDER_WAY
    context = {
        "view": view,
        "tournament": tournament,
        "waiting": waiting,
        "under_way": under_way,
        "can_play_again": tournament.status in CORRECTABLE,
        "can_start": len(view.entrants) > 1 or view.format.is_practice,
        "no_late_entry": under_way and view.format.why_no_late_entry(history_of(view.schedule)),
        "candidates": entries.admissible(tournament, view.entrants, roster),
        "shared_owners": sharing_an_owner(view.entrants),
        "undo": corrections.next_to_undo(tournament),
        "others_online": json.dumps([bot.player for bot in entries.others_online(tournament)]),
        "void_matches": tournament.all_matches.filter(
            pk__in=[it.match_id for it in view.void[:VOID_SHOWN] if it.match_id]
        ),
        "playoffs": Tournament.objects.filter(seeded_from=tournament).exclude(status=Stage.CANCELLED),
        "top": min(int(operations.TOP.default), len(view.format.active)),
    }
    if waiting and view.expected:
        context["estimate"] = timing.estimate(tournament, view.entrants)
    if waiting and (minutes := request.GET.get("minutes", "").strip()):
        context |= _offers(view, minutes)
    return render(request, "features/organiser/tournaments/control.html", context | match_list(request, view))


def _offers(view: TournamentView, minutes: str) -> dict[str, Any]:
    try:
        offers = timing.offers(view.tournament, view.entrants, minutes)
    except Refusal as refusal:
        return {"minutes": minutes, "fit_error": str(refusal)}
    shown = []
    for offer in offers:
        change = {key: offer[key] for key in ("format", "settings", "options")}
        shown.append((offer["title"], timing.in_words(offer["seconds"]), json.dumps(change)))
    fits = (view.seconds_left or 0) <= 60 * timing.MINUTES.read(minutes)
    return {"minutes": minutes, "fits": fits, "offers": shown}


def _roster(game_slug: str, event: Event | None) -> QuerySet[Bot]:
    return policy.eligible(event).filter(game=game_slug).order_by("strategy", "name")
