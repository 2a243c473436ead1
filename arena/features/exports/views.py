"""The downloads, which are open to anyone, and the admin panel's page of them."""

import threading
import time
from collections.abc import AsyncIterator, Iterator

from asgiref.sync import sync_to_async
from django.contrib import admin
from django.core.paginator import Paginator
from django.http import HttpResponse, StreamingHttpResponse
from django.shortcuts import render
from django.urls import path, re_path
from django.utils.http import content_disposition_header
from django.utils.text import slugify
from django.views.decorators.http import require_safe

from arena.base import limits
from arena.base.actors import Actor
from arena.base.web.request import Request, number_in
from arena.core.events.models import chosen_event
from arena.core.matches.models import Match
from arena.core.tournaments.history import find_tournament
from arena.core.tournaments.models import Tournament
from arena.features.exports import outbox, rounds, sheets
from arena.features.exports.models import Webhook
from arena.features.ratings.leaderboard import game_to_rate

TOURNAMENTS_PER_PAGE = 20
SHARE_CHARGED = 0.5
"""Of the time taken by a download of rounds. In full, one large download would shut its reader out of the site."""

_rebuilding = threading.Lock()


def of_event(request: Request, subject: str, extension: str) -> HttpResponse:
    limits.DOWNLOADS.spend(request.actor)
    event = chosen_event(number_in(request, "event"))
    if subject == "standings":
        sheet = sheets.standings(
            Tournament.objects.filter(event=event, started_at__isnull=False).order_by("pk")
        )
    elif subject == "matches":
        sheet = sheets.matches(Match.objects.filter(event=event))
    else:
        sheet = sheets.ratings(game_to_rate(request.GET.get("game", ""), event).slug, event)
    return _download(sheet, f"{event or 'arena'} {subject}", extension)


def of_tournament(request: Request, tournament_id: str, subject: str, extension: str) -> HttpResponse:
    limits.DOWNLOADS.spend(request.actor)
    tournament = find_tournament(int(tournament_id))
    sheet = sheets.standings([tournament]) if subject == "standings" else sheets.matches(tournament.matches)
    return _download(sheet, f"{tournament} {subject}", extension)


def rounds_of_tournament(request: Request, tournament_id: int) -> StreamingHttpResponse:
    limits.DOWNLOADS.spend(request.actor)
    tournament = find_tournament(tournament_id)
    chunks = rounds.csv_chunks(tournament.matches)
    # Under ASGI, Django would gather all of a plain iterator before it sent any.
    body = _in_a_thread(chunks, request.actor) if hasattr(request, "scope") else chunks
    disposition = content_disposition_header(True, f"{slugify(f'{tournament} rounds')}.csv") or ""
    return StreamingHttpResponse(
        body, "text/csv; charset=utf-8", headers={"Content-Disposition": disposition}
    )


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
    started = Tournament.objects.filter(event=event, started_at__isnull=False).order_by("-pk")
    context = {
        "event": event,
        "page": Paginator(started, TOURNAMENTS_PER_PAGE).get_page(request.GET.get("page")),
        "webhooks": [(webhook, outbox.waiting(webhook)) for webhook in Webhook.objects.order_by("pk")],
    }
    return render(request, "features/exports/panel.html", context)


def _download(sheet: sheets.Sheet, title: str, extension: str) -> HttpResponse:
    if extension == "csv":
        response = HttpResponse(sheet.as_csv(), "text/csv; charset=utf-8")
    else:
        response = HttpResponse(sheet.as_json(), "application/json")
    response["Content-Disposition"] = content_disposition_header(True, f"{slugify(title)}.{extension}") or ""
    return response


EXTENSION = r"\.(?P<extension>csv|json)$"

urlpatterns = [
    re_path(
        r"^results/(?P<subject>standings|matches|ratings)" + EXTENSION,
        require_safe(of_event),
        name="event-results",
    ),
    re_path(
        r"^results/tournaments/(?P<tournament_id>[0-9]{1,18})/(?P<subject>standings|matches)" + EXTENSION,
        require_safe(of_tournament),
        name="tournament-results",
    ),
    path(
        "results/tournaments/<int:tournament_id>/rounds.csv",
        require_safe(rounds_of_tournament),
        name="tournament-rounds",
    ),
    path("admin/results/", admin.site.admin_view(panel), name="admin-results"),
]
