from typing import Annotated

from django.http import HttpResponse
from ninja import Field, Query, Router

from arena.base.web.paging import LARGEST_PAGE, Paging, one_page
from arena.base.web.request import Request
from arena.core.bots import policy
from arena.core.bots.records import BotRecord
from arena.core.events.models import Room
from games.registry import get_game

router = Router(tags=["bots"])


class WholeRoom(Paging):
    per_page: Annotated[int, Field(ge=1, le=LARGEST_PAGE)] = LARGEST_PAGE


@router.get("/bots")
def list_bots(
    request: Request, response: HttpResponse, paging: Query[WholeRoom], game: str = ""
) -> list[BotRecord]:
    """The roster. Only a bot's owner and the organiser get its `url`."""
    bots = policy.roster(Room.get().event).order_by("pk")
    if game:
        bots = bots.filter(game=get_game(game).slug)
    return [BotRecord(bot, request.actor) for bot in one_page(request, response, bots, paging)]
