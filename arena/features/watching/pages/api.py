from typing import Annotated

from ninja import Field, Query, Router

from arena.base.web.request import Request
from arena.core.events.models import Room
from arena.features.watching.pages.tables import TableRecord, set_table
from games.registry import get_game

router = Router(tags=["matches"])


@router.get("/table")
def get_table(
    request: Request,
    game: str,
    extra: Annotated[int, Field(ge=0)] = 0,
    without: Query[list[str] | None] = None,
) -> TableRecord:
    """The `players` at a game's table on the front page, with `extra` more house bots, and how they stand.

    `without` leaves a seat empty, by its `key` in `seats`, and may be repeated.
    """
    return set_table(get_game(game), Room.get().event, extra, set(without or ()))
