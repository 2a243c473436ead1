from django.http import HttpResponse
from django.shortcuts import render
from django.urls import path
from django.views.decorators.http import require_POST

from arena.base.web.request import Request
from arena.play.checks.operations import check_bot


@require_POST
def check(request: Request, bot_id: int) -> HttpResponse:
    return render(request, "play/checks/report.html", {"report": check_bot(request.actor, bot_id)})


urlpatterns = [path("bots/<int:bot_id>/check", check, name="check-bot")]
