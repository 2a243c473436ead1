from dataclasses import asdict

from ninja import Router

from arena.base.web.request import Request
from arena.features.training.scouting.operations import scout_bot
from games.contract import Message

router = Router(tags=["scouting"])


@router.get("/bots/{int:bot_id}/scouting")
def get_scouting_report(request: Request, bot_id: int, version: int | None = None) -> Message:
    """How the bot plays, from its latest matches. During an event it is for its owner and the organiser."""
    bot, version, report = scout_bot(request.actor, bot_id, version)
    return {"bot": bot.pk, "name": bot.name, "game": bot.game, "version": version} | asdict(report)
