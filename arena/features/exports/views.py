"""The downloads, which are open to anyone, and the admin panel's page of them."""

import threading
import time
from collections.abc import AsyncIterator, Iterator

from asgiref.sync import sync_to_async
from django.core.paginator import Paginator
from django.db.models import QuerySet
from django.http import HttpResponse, StreamingHttpResponse
from django.shortcuts import render
from django.urls import re_path
from django.utils.text import slugify
from django.views.decorators.http import require_safe

from arena.base import limits
from arena.base.actors import Actor
from arena.base.web.request import Request, number_in, page_at
from arena.core.accounts.views import admin_page
from arena.core.events.models import Event, chosen_event
from arena.core.matches.models import Match
from arena.core.tournaments.history import find_tournament
from arena.core.tournaments.models import Tournament
from arena.features.exports import rounds, sheets
from arena.features.exports.models import Webhook
from arena.features.ratings.leaderboard import game_to_rate

PER_PAGE = 20
SHARE_CHARGED = 0.5
"""Of the time taken by a download of rounds. In full, one large download would shut its reader out of the site."""
CONTENT_TYPES = {
    "csv": "text/csv; charset=utf-8",
    "json": "application/json",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
}

_rebuilding = threading.Lock()


def download(sheet: sheets.Sheet, title: str, extension: str) -> HttpResponse:
    content = {"csv": sheet.as_csv, "json": sheet.as_json, "xlsx": sheet.as_xlsx}[extension]()
    return HttpResponse(content, headers=_headers(title, extension))


def started_in(event: Event | None) -> QuerySet[Tournament]:
    return Tournament.objects.filter(event=event, started_at__isnull=False).order_by("pk")


def of_event(request: Request, subject: str, extension: str) -> HttpResponse:
    limits.DOWNLOADS.spend(request.actor)
    event = chosen_event(number_in(request, "event"))
    if subject == "standings":
        sheet = sheets.standings(started_in(event))
    elif subject == "matches":
        sheet = sheets.matches(Match.objects.filter(event=event))
    else:
        sheet = sheets.ratings(game_to_rate(request.GET.get("game", ""), event).slug, event)
    return download(sheet, f"{event or 'arena'} {subject}", extension)


def of_tournament(request: Request, tournament_id: str, subject: str, extension: str) -> HttpResponse:
    limits.DOWNLOADS.spend(request.actor)
    tournament = find_tournament(int(tournament_id))
    sheet = sheets.standings([tournament]) if subject == "standings" else sheets.matches(tournament.matches)
    return download(sheet, f"{tournament} {subject}", extension)


def rounds_of_tournament(request: Request, tournament_id: int) -> StreamingHttpResponse:
    limits.DOWNLOADS.spend(request.actor)
    tournament = find_tournament(tournament_id)
    chunks = rounds.csv_chunks(tournament.matches)
    # Under ASGI, Django would gather all of a plain iterator before it sent any.
    body = _in_a_thread(chunks, request.actor) if hasattr(request, "scope") else chunks
    return StreamingHttpResponse(body, headers=_headers(f"{tournament} rounds", "csv"))


async def _in_a_thread(chunks: Iterator[bytes], actor: Actor) -> AsyncIterator[bytes]:
    def next_chunk() -> bytes | None:
        # One at a time for all downloads, since each busy thread slows the whole site.
        with _rebuilding:
            began = time.thread_time()
            chunk = next(chunks, None)
            limits.SLOW_READING.charge(actor, (time.thread_time() - began) * SHARE_CHARGED)
            return chunk

    while (chunk := await sync_to_async(next_chunk)()) is not None:
        yield chunk


def panel(request: Request) -> HttpResponse:
    event = chosen_event(number_in(request, "event"))
    context = {
        "event": event,
        "page": Paginator(started_in(event).reverse(), PER_PAGE).get_page(request.GET.get("page")),
        "webhooks": Webhook.objects.order_by("pk"),
    }
    return render(request, "features/exports/panel.html", context)


def _headers(title: str, extension: str) -> dict[str, str]:
    disposition = f'attachment; filename="{slugify(title)}.{extension}"'
    return {"Content-Type": CONTENT_TYPES[extension], "Content-Disposition": disposition}


EXTENSION = r"\.(?P<extension>csv|json)$"
OF_EVENT = r"^results/(?P<subject>standings|matches|ratings)"
OF_TOURNAMENT = r"^results/tournaments/(?P<tournament_id>[0-9]{1,18})/(?P<subject>standings|matches)"

urlpatterns = [
    re_path(OF_EVENT + EXTENSION, require_safe(of_event), name="event-results"),
    re_path(OF_TOURNAMENT + EXTENSION, require_safe(of_tournament), name="tournament-results"),
    page_at("results/tournaments/<int:tournament_id>/rounds.csv", rounds_of_tournament, "tournament-rounds"),
    admin_page("results/", panel, "admin-results"),
]
