"""A student's personal link, and the admin panel's pages and downloads for a class."""

from collections import defaultdict

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import re_path
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from arena.base.web.request import Request, number_in, page_at
from arena.core.accounts.middleware import identify, keep_student
from arena.core.accounts.views import admin_page
from arena.core.bots import policy
from arena.core.events.address import advertised_host, is_local, public_url
from arena.core.events.models import Room, Student, chosen_event, sides
from arena.core.tournaments.history import find_tournament
from arena.core.tournaments.models import Tournament
from arena.features.classes import marks, personal_links
from arena.features.classes.models import GradedSheet
from arena.features.exports.sheets import Sheet
from arena.features.exports.views import download, started_in
from arena.features.joining import browser_tokens

DOWNLOAD = r"^results/class/(?P<subject>links|results)\.(?P<extension>csv|xlsx)$"


@never_cache
def follow_link(request: Request, secret: str) -> HttpResponse:
    """Makes this browser the student's, and signs it in to their bots."""
    student = personal_links.follow_link(request.actor, secret)
    if request.actor.is_organiser:
        messages.info(request, f"This link works, and is {student.name}’s. You stay the organiser.")
        return redirect("admin-class")
    if request.actor.visitor != student.visitor:
        # A computer in a lab passes from one student to the next.
        browser_tokens.forget(request)
    keep_student(request, student)
    event, request.actor = Room.get().event, identify(request)
    personal_links.sign_in_to_bots(request, event)
    messages.success(request, f"Hello, {student.name}. This link is yours alone, and works on any device.")
    current = personal_links.bots_open_to(student, event) & policy.entered(event)
    return redirect(f"/bots/{current[0].pk}" if len(current) == 1 else "/join")


def panel(request: Request) -> HttpResponse:
    room, site, side_of, bots = Room.get(), public_url(request), sides(), defaultdict(list)
    for bot in policy.entered(room.event).order_by("pk"):
        bots[side_of.get(bot.owner)].append(bot)
    listed = [(it, bots[it.side], site + it.link_path) for it in Student.objects.all()]
    sources = marks.on_record()
    shown = _chosen_marks(request) or next(iter(sources), None)
    context: dict[str, object] = {
        "room": room,
        "event": room.event,
        "students": listed,
        "joined": sum(bool(own) for _, own, _ in listed),
        "sources": [(it, _query_for(it)) for it in sources],
    }
    if shown:
        context |= {"shown": shown, "query": _query_for(shown), "sheet": marks.sheet_of(shown)}
    return render(request, "features/classes/panel.html", context)


def _chosen_marks(request: Request) -> Tournament | GradedSheet | None:
    if sheet_id := number_in(request, "graded"):
        return marks.find_graded(sheet_id)
    return find_tournament(pk) if (pk := number_in(request, "tournament")) else None


def _query_for(source: Tournament | GradedSheet) -> str:
    return f"{'tournament' if isinstance(source, Tournament) else 'graded'}={source.pk}"


def cards(request: Request) -> HttpResponse:
    site, one = public_url(request), number_in(request, "student")
    listed = Student.objects.filter(pk=one) if one else Student.objects.filter(banned=False)
    context = {
        "cards": [(it, site + it.link_path) for it in listed],
        "event": Room.get().event,
        "is_local": is_local(advertised_host(request)),
    }
    return render(request, "features/classes/cards.html", context)


@never_cache
def links_or_marks(request: Request, subject: str, extension: str) -> HttpResponse:
    request.actor.require_organiser("download a class's links and results")
    if subject == "links":
        site = public_url(request)
        rows = [(*it.details.values(), site + it.link_path) for it in Student.objects.all()]
        return download(Sheet((*marks.PERSON, "link"), rows), "class links", extension)
    if source := _chosen_marks(request):
        return download(marks.sheet_of(source), f"{source.name} class results", extension)
    event = chosen_event(number_in(request, "event"))
    return download(marks.results(started_in(event)), f"{event or 'arena'} class results", extension)


urlpatterns = [
    page_at("class/<str:secret>", follow_link),
    admin_page("class/", panel, "admin-class"),
    admin_page("class/cards/", cards, "admin-cards"),
    re_path(DOWNLOAD, require_safe(links_or_marks), name="class-results"),
]
