"""A student's personal link, and the admin panel's pages and downloads for a class."""

from django.contrib import admin, messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import path, re_path
from django.utils.http import content_disposition_header
from django.utils.text import slugify
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from arena.base.web.request import Request, number_in, page_at
from arena.core.accounts.middleware import keep_student
from arena.core.accounts.tokens import issue_owner_token
from arena.core.bots.models import Bot
from arena.core.events.address import advertised_host, is_local, public_url
from arena.core.events.models import Room, Student, chosen_event
from arena.core.tournaments.history import find_tournament
from arena.core.tournaments.models import BEFORE_START, Tournament
from arena.features.classes import sheets, students
from arena.features.classes.models import PlannedStart
from arena.features.joining import browser_tokens

WORKBOOK = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"


@never_cache
def follow_link(request: Request, secret: str) -> HttpResponse:
    """Makes this browser the student's, and signs it in to their bots."""
    student = students.follow_link(request.actor, secret)
    if request.actor.is_organiser:
        messages.info(
            request, f"This link works, and is {student.name}’s. You stay signed in as the organiser."
        )
        return redirect("/admin/class/")
    if request.actor.visitor != student.visitor:
        # A computer in a lab passes from one student to the next.
        browser_tokens.forget(request)
    keep_student(request, student)
    bots = list(Bot.objects.filter(owner=student.visitor).order_by("pk"))
    for bot in bots:
        if not browser_tokens.held_token(request, bot):
            browser_tokens.remember(request, bot, issue_owner_token(bot))
    messages.success(
        request, f"Hello, {student.name}. This link is yours alone, and signs you in on any device."
    )
    current = sheets.bots_by_student(Room.get().event)[student.visitor]
    return redirect(f"/bots/{current[0].pk}" if len(current) == 1 else "/join")


def panel(request: Request) -> HttpResponse:
    room, site = Room.get(), public_url(request)
    bots, tournaments = sheets.bots_by_student(room.event), Tournament.objects.filter(event=room.event)
    listed = [(it, bots[it.visitor], sheets.link_of(it, site)) for it in Student.objects.all()]
    context = {
        "room": room,
        "event": room.event,
        "students": listed,
        "joined": sum(bool(own) for _, own, _ in listed),
        "waiting": tournaments.filter(status__in=BEFORE_START).order_by("-pk"),
        "started": tournaments.filter(started_at__isnull=False).order_by("-pk"),
        "planned": PlannedStart.objects.filter(event=room.event).select_related("tournament").first(),
    }
    return render(request, "features/classes/panel.html", context)


def cards(request: Request) -> HttpResponse:
    site, one = public_url(request), number_in(request, "student")
    listed = Student.objects.filter(pk=one) if one else Student.objects.filter(banned=False)
    context = {
        "cards": [(it, sheets.link_of(it, site)) for it in listed],
        "event": Room.get().event,
        "is_local": is_local(advertised_host(request)),
    }
    return render(request, "features/classes/cards.html", context)


@never_cache
def download(request: Request, subject: str, extension: str) -> HttpResponse:
    request.actor.require_organiser("download a class's links and results")
    if subject == "links":
        title, sheet = "class links", sheets.links(public_url(request))
    elif tournament_id := number_in(request, "tournament"):
        tournament = find_tournament(tournament_id)
        title, sheet = f"{tournament} class results", sheets.results([tournament])
    else:
        event = chosen_event(number_in(request, "event"))
        started = Tournament.objects.filter(event=event, started_at__isnull=False).order_by("pk")
        title, sheet = f"{event or 'arena'} class results", sheets.results(list(started))
    if extension == "csv":
        response = HttpResponse(sheet.as_csv(), "text/csv; charset=utf-8")
    else:
        response = HttpResponse(sheets.as_workbook(sheet), WORKBOOK)
    response["Content-Disposition"] = content_disposition_header(True, f"{slugify(title)}.{extension}") or ""
    return response


urlpatterns = [
    page_at("class/<str:secret>", follow_link),
    path("admin/class/", admin.site.admin_view(require_safe(panel)), name="admin-class"),
    path("admin/class/cards/", admin.site.admin_view(require_safe(cards)), name="admin-cards"),
    re_path(
        r"^results/class/(?P<subject>links|results)\.(?P<extension>csv|xlsx)$",
        require_safe(download),
        name="class-results",
    ),
]
