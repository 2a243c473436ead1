from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path
from django.views.decorators.http import require_POST

from arena.base.web.request import Request, page_at
from arena.core.bots import policy
from arena.core.bots.models import Bot
from arena.core.events.models import Room, settings_of
from arena.core.matches.models import Match, Status
from arena.features.training.scouting.operations import may_scout
from arena.features.training.sparring import operations
from arena.features.training.sparring.records import gauntlet_record
from games.registry import get_game


def gauntlet_page(request: Request, gauntlet_id: int) -> HttpResponse:
    gauntlet = operations.find_gauntlet(gauntlet_id)
    owns = request.actor.owns(gauntlet.bot_id)
    open_now = Match.objects.open().filter(bout__gauntlet=gauntlet)
    context = {
        "gauntlet": gauntlet_record(request.actor, gauntlet),
        "game": get_game(gauntlet.bot.game),
        "owns": owns,
        "bot": gauntlet.bot,
        "may_run": owns and not policy.why_barred(gauntlet.bot),
        "waits": owns and set(open_now.values_list("status", flat=True)) == {Status.QUEUED},
        "may_scout": may_scout(request.actor, gauntlet.bot),
    }
    return render(request, "features/training/sparring/gauntlet.html", context)


@require_POST
def start_gauntlet(request: Request, bot_id: int) -> HttpResponse:
    request.actor.require_owner(bot_id, "run its gauntlet")
    bot = get_object_or_404(Bot, pk=bot_id)
    settings = settings_of(Room.get().event, bot.game)
    return redirect(operations.start_gauntlet(request.actor, bot.game, bot.player, settings))


@require_POST
def stop_gauntlet(request: Request, gauntlet_id: int) -> HttpResponse:
    return redirect(operations.stop_gauntlet(request.actor, gauntlet_id))


urlpatterns = [
    path("bots/<int:bot_id>/gauntlet", start_gauntlet, name="start-gauntlet"),
    page_at("gauntlets/<int:gauntlet_id>", gauntlet_page, name="gauntlet"),
    path("gauntlets/<int:gauntlet_id>/stop", stop_gauntlet, name="stop-gauntlet"),
]
