"""The pages for anyone: the phone's side of the room check, and the demo's button."""

from django.contrib import admin
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.views.decorators.http import require_POST

from arena.base.web.request import Request, page_at
from arena.features.organiser import panel
from arena.features.organiser.demo import start_demo
from arena.features.organiser.room_check import require_code


def phone_check(request: Request, code: str) -> HttpResponse:
    require_code(code)
    return render(request, "features/organiser/phone_check.html", {"code": code})


@require_POST
def demo(request: Request) -> HttpResponse:
    return redirect(f"/projector?event={start_demo(request.actor).pk}")


for_organisers = admin.site.admin_view

urlpatterns = [
    page_at("room/<str:code>", phone_check),
    path("demo", demo, name="demo"),
    path("admin/", for_organisers(panel.home)),
    path("admin/events/", for_organisers(panel.events), name="admin-events"),
    path("admin/events/new/", for_organisers(panel.event_form), name="admin-new-event"),
    path("admin/events/<int:event_id>/", for_organisers(panel.event_form), name="admin-event"),
    path("admin/room/", for_organisers(panel.check_room), name="admin-room"),
]
