"""The routes of the admin panel, and two for anyone: the phone's side of the room check, and the demo."""

from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.views.decorators.http import require_POST

from arena.base.web.request import Request, page_at
from arena.core.accounts.views import admin_page
from arena.features.organiser import lists, panel
from arena.features.organiser.demo import start_demo
from arena.features.organiser.room_check import require_code
from arena.features.organiser.tournament_pages import control_page, plan_page


def phone_check(request: Request, code: str) -> HttpResponse:
    require_code(code)
    return render(request, "features/organiser/phone_check.html", {"code": code})


@require_POST
def demo(request: Request) -> HttpResponse:
    return redirect(f"/projector?event={start_demo(request.actor).pk}")


urlpatterns = [
    page_at("room/<str:code>", phone_check),
    path("demo", demo, name="demo"),
    admin_page("", panel.home),
    admin_page("events/", panel.events, "admin-events"),
    admin_page("events/new/", panel.event_form, "admin-new-event"),
    admin_page("events/<int:event_id>/", panel.event_form, "admin-event"),
    admin_page("room/", panel.check_room, "admin-room"),
    admin_page("bots/bot/", lists.bots, "admin-bots"),
    admin_page("matches/match/", lists.matches, "admin-matches"),
    admin_page("tournaments/tournament/", lists.tournaments, "admin-tournaments"),
    admin_page("tournaments/tournament/add/", plan_page, "admin-new-tournament"),
    admin_page("tournaments/tournament/<int:tournament_id>/plan/", plan_page, "admin-plan"),
    admin_page("tournaments/tournament/<int:tournament_id>/change/", control_page, "admin-control"),
]
