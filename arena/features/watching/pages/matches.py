from bisect import bisect_left
from typing import Any

from django.http import HttpResponse
from django.shortcuts import render

from arena.base.web.request import Request, number_in
from arena.core.bots import policy
from arena.core.events.models import Event, Room, chosen_event
from arena.core.matches.models import Match, Status
from arena.core.matches.operations import may_control
from arena.core.matches.records import public_match
from arena.features.watching.pages import listings
from arena.features.watching.pages.templatetags.match_cards import stages_of
from arena.features.watching.replays.faults import fault_records, faults_of
from arena.features.watching.replays.turns import own_seats
from games.contract import Game
from games.errors import unknown
from games.registry import all_games, get_game

PACES = {"Slow": 0.5, "Easy to follow": 1, "Brisk": 4, "Fast": 25}
"""As multiples of the pace that the game names."""

FAULTS_SHOWN = 5
SHOWN_STATUSES = {"live": [Status.RUNNING, Status.PAUSED], "waiting": [Status.QUEUED]}


def match(request: Request, match_id: int) -> HttpResponse:
    context = match_context(request, public_match(match_id))
    return render(request, "features/watching/pages/match.html", context)


def match_context(request: Request, match: Match) -> dict[str, Any]:
    game = get_game(match.game)
    seats = list(match.seats.all())
    listed = policy.roster(Room.get().event).filter(seats__match=match)
    players: dict[int | None, str] = {bot.pk: bot.player for bot in listed}
    rematch = [players.get(seat.bot_id) for seat in seats]
    return {
        "match": match,
        "game": game,
        "seats": seats,
        "stage": stages_of([match]).get(match.pk),
        "own_seats": own_seats(request.actor, match),
        "listed": players,
        "rematch": rematch if all(rematch) else None,
        "settings": [(setting.label, match.settings.get(setting.name)) for setting in game.settings],
        "in_control": may_control(request.actor, match),
        "paces": paces(game, match.pace),
    }


def matches(request: Request) -> HttpResponse:
    found = Match.objects.on_record()
    game = get_game(name) if (name := request.GET.get("game")) else None
    if game:
        found = found.filter(game=game.slug)
    if (event_id := number_in(request, "event")) is not None:
        found = found.filter(event=chosen_event(event_id))
    show = request.GET.get("show", "").strip().lower()
    if show and show not in SHOWN_STATUSES:
        raise unknown("list", show, SHOWN_STATUSES)
    found = found.filter(status__in=SHOWN_STATUSES[show]) if show else found.exclude(status=Status.QUEUED)
    bot_ids = [pk for key in ("bot", "against") if (pk := number_in(request, key))]
    for bot_id in bot_ids:
        found = found.played_by(bot_id)
    page = listings.page_of(found, number_in(request, "before"), number_in(request, "after"))
    seated = {seat.bot_id: seat.name for match in page.matches[:1] for seat in match.seats.all()}
    context = {
        "page": page,
        "games": all_games().values(),
        "game": game,
        "show": show,
        "events": Event.objects.filter(is_demo=False).order_by("-pk"),
        "event_id": event_id,
        "names": [seated.get(bot_id, f"bot {bot_id}") for bot_id in bot_ids],
    }
    return render(request, "features/watching/pages/matches.html", context)


def faults(request: Request, match_id: int) -> HttpResponse:
    """A few faults: from the `start`th, or from those of a `round`, or else the latest."""
    match = public_match(match_id)
    found = faults_of(match)
    start, number = number_in(request, "start"), number_in(request, "round")
    last_page = max(0, len(found) - FAULTS_SHOWN)
    if start is None:
        start = last_page if number is None else bisect_left(found, number, key=lambda fault: fault.round)
    start = min(start, last_page)
    context = {
        "match": match,
        "round_name": get_game(match.game).round_name,
        "round": number,
        "faults": fault_records(match, found[start : start + FAULTS_SHOWN], request.actor),
        "total": len(found),
        "earlier": max(0, start - FAULTS_SHOWN) if start else None,
        "later": start + FAULTS_SHOWN if start < last_page else None,
    }
    return render(request, "features/watching/replays/faults.html", context)


def paces(game: Game, current: float | None = None) -> list[tuple[float, str]]:
    names = {game.pace * multiple: name for name, multiple in PACES.items()}
    return sorted(({current: "As started"} | names if current else names).items())
