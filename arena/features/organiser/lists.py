"""The admin panel's lists. Results rest on their rows, so none can be edited or deleted here."""

from collections.abc import Callable
from typing import Any

from django.core.paginator import Paginator
from django.db.models import Exists, OuterRef, Q, QuerySet, Subquery
from django.http import HttpResponse
from django.shortcuts import render

from arena.base.web.request import MOST_DIGITS, Request
from arena.core.bots import policy
from arena.core.bots.models import Bot, Kind
from arena.core.events.models import Event, Room
from arena.core.matches.models import Match, Seat, Status
from arena.core.tournaments.models import CORRECTABLE, Entrant, Fixture, Stage, Tournament
from arena.features.organiser.operations import belonged_to
from games.errors import unknown
from games.registry import all_games

Menu = dict[str, tuple[str, Q]]
"""A filter's options: by its value in the query, each one's title and the rows that it keeps."""

PER_PAGE = 50
BOT_STATES = {
    "awaiting": ("Awaiting approval", policy.AWAITING_APPROVAL),
    "online": ("Online", Q(online=True)),
    "offline": ("Offline", Q(online=False)),
    "hidden": ("Hidden", policy.HIDDEN),
    "banned": ("Banned", policy.BANNED),
    "retired": ("Retired", policy.RETIRED),
}
MATCH_KINDS = {"rated": ("Rated", Q(rated=True)), "casual": ("Casual", Q(rated=False))}


def bots(request: Request) -> HttpResponse:
    typed = request.GET.get("q", "").strip()
    found = Q(name__icontains=typed) | Q(url__icontains=typed) | Q(owner_ip__contains=typed)
    rows = Bot.objects.exclude(kind=Kind.HOUSE).filter(found)
    return _list(request, "bots", rows, event=_events(belonged_to), state=BOT_STATES)


def matches(request: Request) -> HttpResponse:
    """Sealed ones too."""
    fixture = Fixture.objects.filter(match=OuterRef("pk"))
    rows = Match.unfiltered.prefetch_related("seats").annotate(
        tournament=Subquery(fixture.values("tournament")),
        correctable=Exists(fixture.filter(tournament__status__in=CORRECTABLE)),
    )
    typed = request.GET.get("q", "").strip().removeprefix("#")
    if typed.isdecimal() and len(typed) <= MOST_DIGITS:
        rows = rows.filter(pk=int(typed))
    elif typed:
        seats = Seat.unfiltered.filter(bot__in=Bot.objects.filter(name__icontains=typed))
        rows = rows.filter(pk__in=seats.values("match"))
    statuses = {it.value: (it.label, Q(status=it)) for it in Status}
    return _list(request, "matches", rows, event=_events(), status=statuses, kind=MATCH_KINDS)


def tournaments(request: Request) -> HttpResponse:
    # A subquery, so that only the page's own rows are counted.
    last_seed = Entrant.objects.filter(tournament=OuterRef("pk")).order_by("-number").values("number")[:1]
    found = Tournament.objects.listed().filter(name__icontains=request.GET.get("q", "").strip())
    rows = found.annotate(entered=Subquery(last_seed))
    stages = {it.value: (it.label, Q(status=it)) for it in Stage}
    return _list(request, "tournaments", rows, event=_events(), status=stages)


def _events(rows_of: Callable[[Event | None], Q] = lambda event: Q(event=event)) -> Menu:
    events = Event.objects.filter(is_demo=False).order_by("-pk")
    return {str(it.pk): (it.name, rows_of(it)) for it in events} | {"0": ("Outside events", rows_of(None))}


def _list(request: Request, name: str, rows: QuerySet[Any], **menus: Menu) -> HttpResponse:
    """Newest first, through the filters that the query sets. Bots start on the current event."""
    menus["game"] = {slug: (game.title, Q(game=slug)) for slug, game in all_games().items()}
    usual, shown = {"event": str(Room.get().event_id or 0)} if name == "bots" else {}, []
    for key, menu in menus.items():
        chosen, options = request.GET.get(key) or usual.get(key, "all"), {"all": ("All", Q())} | menu
        if chosen not in options:
            raise unknown(key, chosen, options)
        rows = rows.filter(options[chosen][1])
        shown.append((key, chosen, options))
    page = Paginator(rows.order_by("-pk"), PER_PAGE).get_page(request.GET.get("page"))
    context = {"page": page, "menus": shown, "games": all_games().values()}
    return render(request, f"features/organiser/lists/{name}.html", context)
