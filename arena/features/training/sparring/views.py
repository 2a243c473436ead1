from django.http import HttpResponse
from django.shortcuts import render

from arena.base.web.request import Request, page_at
from arena.core.bots import policy
from arena.core.matches.models import Status
from arena.features.training.scouting.operations import may_scout
from arena.features.training.sparring.operations import find_gauntlet
from arena.features.training.sparring.records import gauntlet_record
from games.registry import get_game


def gauntlet_page(request: Request, gauntlet_id: int) -> HttpResponse:
    gauntlet = find_gauntlet(gauntlet_id)
    owns = request.actor.owns(gauntlet.bot_id)
    context = {
        "gauntlet": gauntlet_record(request.actor, gauntlet),
        "game": get_game(gauntlet.bot.game),
        "owns": owns,
        "bot": gauntlet.bot,
        "may_run": owns and not policy.why_barred(gauntlet.bot),
        "waits": owns and set(gauntlet.open_matches().values_list("status", flat=True)) == {Status.QUEUED},
        "may_scout": may_scout(request.actor, gauntlet.bot),
    }
    return render(request, "features/training/sparring/gauntlet.html", context)


urlpatterns = [page_at("gauntlets/<int:gauntlet_id>", gauntlet_page, name="gauntlet")]
