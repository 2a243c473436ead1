from collections.abc import Callable
from dataclasses import replace
from typing import Annotated, Any

from django.http import HttpResponse
from ninja import Field, Query, Router
from pydantic import AwareDatetime

from arena.base import limits
from arena.base.actors import Actor
from arena.base.errors import Conflict
from arena.base.records import Record
from arena.base.web.bodies import Body
from arena.base.web.paging import Paging, one_page
from arena.base.web.repeats import once_per_key
from arena.base.web.request import Request
from arena.core.tournaments import corrections, entries, operations
from arena.core.tournaments.changes import Effect
from arena.core.tournaments.history import entrants_of, find_tournament
from arena.core.tournaments.models import BEFORE_START, Tournament
from arena.core.tournaments.operations import Plan
from arena.core.tournaments.records import TournamentRecord, TournamentSummary, summary, tournament_record
from arena.core.tournaments.timing import Estimate, estimate
from games.competition.formats.registry import FORMATS, get_format
from games.errors import Refusal
from games.registry import get_game
from games.settings import Settings

router = Router(tags=["tournaments"])

ONE = "/tournaments/{int:tournament_id}"


class TournamentChanges(Body):
    name: str | None = None
    format: str | None = None
    settings: dict[str, Any] | None = None
    options: dict[str, Any] | None = None
    pace: float | None = None
    connect_out_only: bool | None = None
    one_per_owner: bool | None = None
    grace_seconds: int | None = None

    def applied_to(self, plan: Plan) -> Plan:
        if self.format and get_format(self.format).slug != plan.format:
            plan = replace(plan, options={})
        given = self.model_dump(include=set(TournamentChanges.model_fields), exclude_unset=True)
        return replace(plan, **{key: it for key, it in given.items() if it is not None or key == "pace"})


class NewTournament(TournamentChanges):
    game: str
    players: list[str] = []
    seed: int | str | None = None
    start: bool = True
    sign_up_seconds: float | None = None


class Playoff(TournamentChanges):
    top: int = int(operations.TOP.default)


class Window(Body):
    seconds: float | None = None


class Players(Body):
    players: list[str]


class Seeding(Body):
    entrants: list[int]


class Registration(Body):
    bot: int | None = None

    def bot_of(self, actor: Actor) -> int:
        if self.bot is None and len(actor.bot_ids) != 1:
            raise Refusal("Say which bot, as `bot`, or use that bot's token.")
        return min(actor.bot_ids) if self.bot is None else self.bot


class PlayAgain(Body):
    matches: Annotated[list[int], Field(max_length=limits.TOURNAMENT_MATCHES)] | None = None
    since: AwareDatetime | None = None


class FormatRecord(Record):
    format: str
    title: str
    options: Settings


class Deletion(Record):
    id: int
    deleted: bool


@router.get("/formats")
def list_formats(request: Request) -> list[FormatRecord]:
    """Each tournament format, with the defaults of its options."""
    return [
        FormatRecord(it, format=it.slug, options={each.name: each.default for each in it.own_options})
        for it in FORMATS.values()
    ]


@router.post("/tournaments")
@once_per_key
def create_tournament(request: Request, body: NewTournament) -> TournamentRecord:
    """It starts at once; after `sign_up_seconds` of sign-up, if given; or with `start` false, when told to."""
    seconds = None if body.sign_up_seconds is None else operations.SIGN_UP.read(body.sign_up_seconds)
    plan, at_once = body.applied_to(Plan()), body.start and not seconds
    tournament = operations.create_tournament(
        request.actor, body.game, body.players, plan, seed=body.seed, at_once=at_once
    )
    if seconds:
        tournament = operations.open_sign_up(request.actor, tournament.pk, seconds)
    return tournament_record(tournament)


@router.get("/tournaments")
def list_tournaments(
    request: Request, response: HttpResponse, paging: Query[Paging], game: str | None = None
) -> list[TournamentSummary]:
    """Newest first, without standings and matches."""
    tournaments = Tournament.objects.listed().filter(**({"game": get_game(game).slug} if game else {}))
    return [summary(it, it.shown_status) for it in one_page(request, response, tournaments, paging)]


@router.get(ONE)
def get_tournament(request: Request, tournament_id: int, matches: bool = True) -> TournamentRecord:
    """With `matches=false` it is quick however large the tournament."""
    return tournament_record(find_tournament(tournament_id), matches=matches)


@router.patch(ONE)
def edit_tournament(request: Request, tournament_id: int, body: TournamentChanges) -> TournamentRecord:
    """Each field that is given replaces the old. After the start only `name` can change."""
    if body.model_fields_set == {"name"}:
        return tournament_record(operations.rename(request.actor, tournament_id, body.name or ""))
    request.actor.require_organiser("edit a tournament")
    plan = body.applied_to(Plan.of(find_tournament(tournament_id)))
    return tournament_record(operations.edit(request.actor, tournament_id, plan))


@router.delete(ONE)
def delete_tournament(request: Request, tournament_id: int) -> Deletion:
    """Only one that has not started."""
    operations.delete(request.actor, tournament_id)
    return Deletion(id=tournament_id, deleted=True)


@router.get(f"{ONE}/estimate")
def estimate_tournament(request: Request, tournament_id: int, minutes: float | None = None) -> Estimate:
    """How long it will take, and with `minutes` the changes that fit that time, ready for PATCH."""
    request.actor.require_organiser("plan a tournament")
    tournament = find_tournament(tournament_id)
    if tournament.status not in BEFORE_START:
        raise Conflict("It has started: its record has `seconds_left`.")
    return estimate(tournament, entrants_of(tournament), minutes)


@router.post(f"{ONE}/sign-up")
def open_sign_up(request: Request, tournament_id: int, body: Window) -> TournamentRecord:
    """After `seconds` it goes on by itself; without, it waits for the organiser."""
    return tournament_record(operations.open_sign_up(request.actor, tournament_id, body.seconds))


@router.post(f"{ONE}/ready-check")
def hold_ready_check(request: Request, tournament_id: int, body: Window) -> TournamentRecord:
    """It starts when all are ready, or after `seconds` without those that are not."""
    return tournament_record(operations.hold_ready_check(request.actor, tournament_id, body.seconds))


def _add_route(operation: Callable[[Actor, int], Tournament]) -> None:
    """For an operation that takes no argument. The route has its name."""

    def act(request: Request, tournament_id: int) -> TournamentRecord:
        return tournament_record(operation(request.actor, tournament_id))

    # Ninja takes a route's name, summary and description from these.
    act.__name__, act.__doc__ = f"{operation.__name__}_tournament", operation.__doc__
    router.post(f"{ONE}/{operation.__name__.replace('_', '-')}")(once_per_key(act))


for _name in ("start", "pause", "resume", "carry_on", "finish", "cancel", "clone", "close_sign_up"):
    _add_route(getattr(operations, _name))


@router.post(f"{ONE}/playoff")
@once_per_key
def create_playoff(request: Request, tournament_id: int, body: Playoff) -> TournamentRecord:
    """A new tournament, not yet started, among the `top` of this one. By default it is a single elimination."""
    request.actor.require_organiser("create a tournament")
    plan = body.applied_to(operations.playoff_plan(find_tournament(tournament_id)))
    return tournament_record(operations.create_from_top(request.actor, tournament_id, body.top, plan))


@router.post(f"{ONE}/entrants")
def add_entrants(request: Request, tournament_id: int, body: Players) -> TournamentRecord:
    return tournament_record(entries.add_entrants(request.actor, tournament_id, body.players))


@router.post(ONE + "/entrants/{int:entrant_id}/withdraw")
def withdraw_entrant(
    request: Request, tournament_id: int, entrant_id: int, preview: bool = False
) -> TournamentRecord:
    """The id is `entrant` in the standings. With `preview` nothing changes, and `effect` says what would."""
    effect = entries.withdraw(request.actor, tournament_id, entrant_id, preview)
    return _with_effect(tournament_id, effect, preview)


@router.post(f"{ONE}/seeding")
def seed_entrants(request: Request, tournament_id: int, body: Seeding) -> TournamentRecord:
    """These entrants become the top seeds, in this order."""
    return tournament_record(entries.reseed(request.actor, tournament_id, body.entrants))


@router.post(f"{ONE}/register")
def register_bot(request: Request, tournament_id: int, body: Registration) -> TournamentRecord:
    """An owner signs a bot up: by default the one whose token this is."""
    return tournament_record(entries.register(request.actor, tournament_id, body.bot_of(request.actor)))


@router.post(f"{ONE}/unregister")
def unregister_bot(request: Request, tournament_id: int, body: Registration) -> TournamentRecord:
    return tournament_record(entries.unregister(request.actor, tournament_id, body.bot_of(request.actor)))


@router.post(f"{ONE}/replay")
def play_again(
    request: Request, tournament_id: int, body: PlayAgain, preview: bool = False
) -> TournamentRecord:
    """Voids and replays `matches`, or all in play `since` a time, or with neither the void ones.

    Whatever depended on them goes too; `voided` counts it all. With `preview` nothing changes.
    """
    if body.matches is not None and body.since:
        raise Refusal("Give `matches` or `since`, not both.")
    effect = corrections.play_again(request.actor, tournament_id, body.since or body.matches, preview)
    return _with_effect(tournament_id, effect, preview)


@router.post(ONE + "/undo/{int:step_id}")
def undo_step(request: Request, tournament_id: int, step_id: int, preview: bool = False) -> TournamentRecord:
    """Takes back the latest withdrawal or replay, whose reply gave the id as `undo`. With `preview` nothing changes."""
    effect = corrections.undo(request.actor, tournament_id, step_id, preview)
    return _with_effect(tournament_id, effect, preview)


def _with_effect(tournament_id: int, effect: Effect, preview: bool) -> TournamentRecord:
    tournament = find_tournament(tournament_id)
    record, step = tournament_record(tournament, matches=not preview), corrections.next_to_undo(tournament)
    return TournamentRecord(**record, voided=effect.voided, effect=effect.words, undo=step and step.pk)
