from typing import Any

from django.http import HttpResponse
from ninja import Query, Router

from arena.base.records import Record
from arena.base.web.bodies import Body
from arena.base.web.paging import Paging, one_page
from arena.base.web.request import Request
from arena.core.events.models import chosen_event
from arena.core.matches import operations
from arena.core.matches.models import Match, Status
from arena.core.matches.records import MatchRecord, match_record, public_match
from games.registry import all_games, get_game

router = Router(tags=["matches"])


class NewMatch(Body):
    game: str
    players: list[str]
    settings: dict[str, Any] | None = None
    pace: float | None = None
    hurry: bool = False
    stepped: bool = False
    debug: bool = False
    seed: int | str | None = None


class Step(Body):
    after: int
    rounds: int = 1


class Pace(Body):
    pace: float | None
    hurry: bool = False


class SettingRecord(Record):
    default: float
    minimum: float
    maximum: float


class GameRecord(Record):
    game: str
    title: str
    most_players: int
    settings: dict[str, SettingRecord]
    house_bots: list[str]
    dialects: list[str]


@router.get("/games")
def list_games(request: Request) -> list[GameRecord]:
    """Each game with its settings, house bots and dialects."""
    return [
        GameRecord(
            game,
            game=game.slug,
            most_players=game.most_seats,
            settings={setting.name: SettingRecord(setting) for setting in game.settings},
            house_bots=list(game.house_bots),
            dialects=game.protocol.dialects,
        )
        for game in all_games().values()
    ]


@router.post("/matches")
def start_match(request: Request, body: NewMatch) -> MatchRecord:
    """A player is `house:NAME`, `bot:ID` or, for the organiser, a URL; each may be led by `LABEL=`.

    `pace` is rounds a second, and null is flat out. With `hurry` it is kept only for the big moments.
    A `stepped` match waits for each step.
    """
    match = operations.start_match(
        request.actor,
        body.game,
        body.players,
        body.settings,
        pace=body.pace,
        hurry=body.hurry,
        stepped=body.stepped,
        debug=body.debug,
        seed=body.seed,
    )
    return match_record(match)


@router.get("/matches")
def list_matches(
    request: Request,
    response: HttpResponse,
    paging: Query[Paging],
    game: str | None = None,
    status: Status | None = None,
    bot: int | None = None,
    event: int | None = None,
) -> list[MatchRecord]:
    """Newest first. An `event` of 0 is play outside events."""
    wanted = {"game": game and get_game(game).slug, "status": status}
    matches = Match.objects.on_record().filter(**{key: value for key, value in wanted.items() if value})
    if event is not None:
        matches = matches.filter(event=chosen_event(event))
    if bot:
        matches = matches.played_by(bot)
    page = one_page(request, response, matches.order_by("-pk").prefetch_related("seats"), paging)
    return [match_record(match) for match in page]


@router.get("/matches/{int:match_id}")
def get_match(request: Request, match_id: int, rounds: bool = False) -> MatchRecord:
    return match_record(public_match(match_id), rounds=rounds)


@router.post("/matches/{int:match_id}/step")
def step_match(request: Request, match_id: int, body: Step) -> MatchRecord:
    """Plays on from round `after`. It does nothing if the match is elsewhere, so it is safe to repeat."""
    return match_record(operations.step_match(request.actor, match_id, body.after, body.rounds))


@router.post("/matches/{int:match_id}/pace")
def set_pace(request: Request, match_id: int, body: Pace) -> MatchRecord:
    return match_record(operations.set_pace(request.actor, match_id, body.pace, body.hurry))


@router.post("/matches/{int:match_id}/stop")
def stop_match(request: Request, match_id: int) -> MatchRecord:
    return match_record(operations.stop_match(request.actor, match_id))


@router.post("/matches/{int:match_id}/rerun")
def rerun_match(request: Request, match_id: int) -> MatchRecord:
    """Starts a debug match again on the same seed, as a new match."""
    return match_record(operations.rerun_match(request.actor, match_id))
