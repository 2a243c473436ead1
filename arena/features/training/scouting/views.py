from django.http import HttpResponse
from django.shortcuts import render

from arena.base.web.request import Request, page_at
from arena.features.training.scouting.operations import scout_bot, scouting_is_open
from games.registry import get_game
from games.scouting.habits import habits_of
from games.settings import Setting

VERSION = Setting("version", "Version", 1, 1, 999_999)
VERSIONS_OFFERED = 8


def scouting_page(request: Request, bot_id: int) -> HttpResponse:
    typed = request.GET.get("version")
    bot, version, report = scout_bot(request.actor, bot_id, int(VERSION.read(typed)) if typed else None)
    context = {
        "bot": bot,
        "game": get_game(bot.game),
        "version": version,
        "versions": range(bot.version, 0, -1)[:VERSIONS_OFFERED],
        "report": report,
        "seeks_habits": habits_of(get_game(bot.game)).can_be_used,
        "private": not scouting_is_open(),
    }
    return render(request, "features/training/scouting/report.html", context)


urlpatterns = [page_at("bots/<int:bot_id>/scouting", scouting_page, name="scouting")]
