from django.http import HttpResponse
from ninja import Query, Router

from arena.base.web.paging import Paging, one_page
from arena.base.web.request import Request
from arena.core.events.models import chosen_event
from arena.core.matches.records import MatchRecord, match_record
from arena.features.ratings.leaderboard import (
    Leaderboard,
    OpponentRecord,
    RatingRecord,
    game_to_rate,
    meetings,
)

router = Router(tags=["ratings"])


class Scope(Paging):
    game: str = ""
    event: int | None = None


def _leaderboard(scope: Scope, all_versions: bool) -> Leaderboard:
    event = chosen_event(scope.event)
    return Leaderboard(game_to_rate(scope.game, event).slug, event, all_versions=all_versions)


@router.get("/ratings")
def list_ratings(
    request: Request, response: HttpResponse, scope: Query[Scope], all_versions: bool = False
) -> list[RatingRecord]:
    """Best first, with 95% intervals. `event` is by default the current one, and 0 is play outside events."""
    return one_page(request, response, _leaderboard(scope, all_versions).rows, scope)


@router.get("/ratings/{int:bot_id}/{int:version}/opponents")
def list_opponents(
    request: Request, response: HttpResponse, bot_id: int, version: int, scope: Query[Scope]
) -> list[OpponentRecord]:
    """A row of the head-to-head matrix: this version's wins, draws and losses against each that it has met."""
    leaderboard = _leaderboard(scope, all_versions=True)
    own = [row for row in leaderboard.rows if (row["bot"], row["version"]) == (bot_id, version)]
    met = [it for row in own for rival in leaderboard.rows if (it := leaderboard.against(row, rival))]
    return one_page(request, response, met, scope)


@router.get("/ratings/{int:bot_id}/{int:version}/opponents/{int:rival_id}/{int:rival_version}")
def list_meetings(
    request: Request,
    response: HttpResponse,
    bot_id: int,
    version: int,
    rival_id: int,
    rival_version: int,
    scope: Query[Scope],
) -> list[MatchRecord]:
    """The rated matches between two versions, newest first."""
    event, versions = chosen_event(scope.event), [(bot_id, version), (rival_id, rival_version)]
    matches = meetings(game_to_rate(scope.game, event).slug, event, versions)
    page = one_page(request, response, matches.order_by("-pk").prefetch_related("seats"), scope)
    return [match_record(match) for match in page]
