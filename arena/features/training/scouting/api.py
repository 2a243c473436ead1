from dataclasses import dataclass

from ninja import Router

from arena.base.web.request import Request
from arena.features.training.scouting.operations import scout_bot
from games.scouting.report import Report

router = Router(tags=["scouting"])


@dataclass(frozen=True)
class ScoutingReport(Report):
    bot: int
    name: str
    game: str
    version: int


@router.get("/bots/{int:bot_id}/scouting")
def get_scouting_report(request: Request, bot_id: int, version: int | None = None) -> ScoutingReport:
    """How the bot plays, from its latest matches. During an event it is for its owner and the organiser."""
    bot, version, report = scout_bot(request.actor, bot_id, version)
    return ScoutingReport(**vars(report), bot=bot.pk, name=bot.name, game=bot.game, version=version)
