"""What the organiser does with a tournament as a whole."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields, replace

from arena.base.actors import Actor
from arena.base.bus import feeds
from arena.base.bus.feeds import Topic
from arena.base.bus.messages import CarryOn
from arena.base.calls.roll_call import to_all
from arena.base.database import exclusive
from arena.base.errors import Conflict
from arena.base.limits import TITLE_LENGTH
from arena.base.names import printable
from arena.base.signals import tournament_started
from arena.core.bots import policy
from arena.core.bots.players import Player
from arena.core.events.models import Event, Room
from arena.core.events.presets import settings_in
from arena.core.matches.models import Lease
from arena.core.matches.operations import PACE, read_seed
from arena.core.tournaments.changes import changing
from arena.core.tournaments.entries import admitted_bot, check_field, enter, read_entrants
from arena.core.tournaments.history import entrants_of
from arena.core.tournaments.models import BEFORE_START, UNDER_WAY, Entrant, Stage, Tournament
from arena.core.tournaments.overview import Overview
from arena.core.tournaments.scheduling import advance, end_early, save, set_stage
from arena.core.tournaments.waiting import stop_waiting_for, update_holds
from games.competition.formats.elimination import SingleElimination
from games.competition.formats.registry import get_format
from games.errors import Refusal
from games.registry import get_game
from games.settings import Setting

SIGN_UP = Setting("sign-up", "Seconds of sign-up", 300, 0.1, 7 * 86_400, whole=False)
GRACE = Setting("grace", "Seconds of grace", 60, 0, 3600)
TOP = Setting("top", "Places that go through", 8, 2, 500)


@dataclass(frozen=True)
class Plan:
    """What the organiser chooses for a tournament, not yet validated. All of it can change until the start."""

    format: str = "round-robin"
    settings: Mapping[str, object] = field(default_factory=dict)
    options: Mapping[str, object] = field(default_factory=dict)
    name: str = ""
    pace: float | None = None
    connect_out_only: bool = False
    grace_seconds: int = 0
    one_per_owner: bool = False

    @classmethod
    def of(cls, it: Tournament) -> "Plan":
        return cls(**{each.name: getattr(it, each.name) for each in fields(cls)})


def create_tournament(
    actor: Actor,
    game_name: str,
    typed_players: Sequence[str],
    plan: Plan,
    *,
    seed: int | str | None = None,
    event: Event | None = None,
    reserved_for: Lease | None = None,
    at_once: bool = False,
) -> Tournament:
    """It belongs to the room's event unless another is given, or a command plays it under its own lease."""
    actor.require_organiser("create a tournament")
    tournament = Tournament(game=get_game(game_name).slug, seed=read_seed(seed))
    if reserved_for:
        tournament.command_lease = reserved_for.pk
    else:
        tournament.event = event or Room.get().event
    _apply(tournament, plan)
    players = read_entrants(tournament.game, typed_players, actor)
    with exclusive():
        tournament.save()
        enter(tournament, players)
        if at_once:
            begin(tournament)
    return tournament


def create_from_top(actor: Actor, source_id: int, top: int, plan: Plan) -> Tournament:
    """A tournament among the best of a finished one, seeded by their places."""
    with changing(actor, source_id, "take the top places of", [Stage.FINISHED]) as source:
        overview = Overview(source)
        if overview.frozen:
            raise Conflict("Reveal the frozen standings first, or the seeding would give them away.")
        best = [row.entrant for row in overview.qualifying_order][: int(TOP.read(top))]
        return _create(Tournament(game=source.game, event=source.event, seeded_from=source), plan, best)


def playoff_plan(source: Tournament) -> Plan:
    return replace(Plan.of(source), format=SingleElimination.slug, options={}, name="")


def clone(actor: Actor, tournament_id: int) -> Tournament:
    """The same plan, not yet started, in the current event. It leaves out the bots of other events."""
    with changing(actor, tournament_id, "clone", list(Stage)) as source:
        event = Room.get().event
        present = [it for it in entrants_of(source) if not it.withdrawal and policy.belongs_to(it.bot, event)]
        name = f"{source.name.removesuffix(' (copy)')[: TITLE_LENGTH - 7]} (copy)"
        plan = replace(Plan.of(source), name=name)
        return _create(Tournament(game=source.game, event=event), plan, present)


def edit(actor: Actor, tournament_id: int, plan: Plan) -> Tournament:
    with changing(actor, tournament_id, "edit", BEFORE_START) as tournament:
        _apply(tournament, plan)
        entrants = entrants_of(tournament)
        for entrant in entrants:
            admitted_bot(tournament, entrant.bot)
        check_field(tournament, entrants)
        save(tournament)
    return tournament


def rename(actor: Actor, tournament_id: int, name: str) -> Tournament:
    with changing(actor, tournament_id, "rename", list(Stage)) as tournament:
        tournament.name = _read_name(tournament, name)
        save(tournament)
    return tournament


def delete(actor: Actor, tournament_id: int) -> None:
    """Only a tournament that never started can be deleted, since the others hold results."""
    with changing(actor, tournament_id, "delete", list(Stage)) as tournament:
        if tournament.started_at:
            raise Conflict("A tournament that has started cannot be deleted. Cancel it instead.")
        tournament.delete()
        feeds.changed(Topic.TOURNAMENTS, Topic.TOURNAMENT.of(tournament_id))


def open_sign_up(actor: Actor, tournament_id: int, seconds: float | None = None) -> Tournament:
    """After `seconds` it goes on by itself. Without, it waits for the organiser."""
    with changing(actor, tournament_id, "open sign-up for", BEFORE_START) as tournament:
        set_stage(tournament, Stage.SIGN_UP, seconds=None if seconds is None else SIGN_UP.read(seconds))
    return tournament


def close_sign_up(actor: Actor, tournament_id: int) -> Tournament:
    """Stops a sign-up or a ready check, and keeps the entrants."""
    with changing(actor, tournament_id, "close sign-up for", BEFORE_START) as tournament:
        set_stage(tournament, Stage.DRAFT)
    return tournament


def hold_ready_check(actor: Actor, tournament_id: int, seconds: float | None = None) -> Tournament:
    """It starts as soon as all are ready, or after `seconds` without those that are not."""
    with changing(actor, tournament_id, "hold a ready check for", BEFORE_START) as tournament:
        _require_two_entrants(tournament)
        grace = GRACE.default if seconds is None else GRACE.read(seconds)
        set_stage(tournament, Stage.READY_CHECK, seconds=grace)
    return tournament


def start(actor: Actor, tournament_id: int) -> Tournament:
    with changing(actor, tournament_id, "start", BEFORE_START) as tournament:
        begin(tournament)
    return tournament


def pause(actor: Actor, tournament_id: int) -> Tournament:
    """Matches in play go on to their end, and no other starts."""
    with changing(actor, tournament_id, "pause", UNDER_WAY) as tournament:
        set_stage(tournament, Stage.PAUSED)
        update_holds(tournament)
    return tournament


def resume(actor: Actor, tournament_id: int) -> Tournament:
    with changing(actor, tournament_id, "resume", UNDER_WAY) as tournament:
        set_stage(tournament, Stage.RUNNING)
        update_holds(tournament)
        advance(tournament)
    return tournament


def carry_on(actor: Actor, tournament_id: int) -> Tournament:
    """Stops waiting for the bots that are offline. Those still gone forfeit their matches."""
    with changing(actor, tournament_id, "carry on with", UNDER_WAY) as tournament:
        to_all(CarryOn())
        stop_waiting_for(tournament, tournament.entrants.all())
        save(tournament)
    return tournament


def finish(actor: Actor, tournament_id: int) -> Tournament:
    """Ends it on the standings as they are, which is how a ladder ends."""
    with changing(actor, tournament_id, "finish", UNDER_WAY) as tournament:
        end_early(tournament, Stage.FINISHED, "The organiser ended the tournament.")
    return tournament


def cancel(actor: Actor, tournament_id: int) -> Tournament:
    with changing(actor, tournament_id, "cancel", BEFORE_START + UNDER_WAY) as tournament:
        end_early(tournament, Stage.CANCELLED, "The tournament was cancelled.")
    return tournament


def begin(tournament: Tournament) -> None:
    _require_two_entrants(tournament)
    set_stage(tournament, Stage.RUNNING)
    tournament_started.send(Tournament, tournament=tournament)
    advance(tournament)


def _require_two_entrants(tournament: Tournament) -> None:
    count = tournament.entrants.count()
    if count < 2 and not tournament.format_class.is_practice:
        raise Refusal(f"A tournament needs at least 2 entrants, not {count}.")


def _create(tournament: Tournament, plan: Plan, entrants: Sequence[Entrant]) -> Tournament:
    _apply(tournament, plan)
    tournament.save()
    allowed = [it for it in entrants if not policy.why_barred(it.bot)]
    enter(tournament, [Player(it.name, it.bot, it.dialect) for it in allowed])
    return tournament


def _apply(tournament: Tournament, plan: Plan) -> None:
    game, format = get_game(tournament.game), get_format(plan.format)
    tournament.format = format.slug
    tournament.settings = settings_in(tournament.event, game, plan.settings)
    tournament.options = format.read_options(game, plan.options)
    tournament.name = _read_name(tournament, plan.name)
    tournament.pace = None if plan.pace is None else PACE.read(plan.pace)
    tournament.connect_out_only = plan.connect_out_only
    tournament.one_per_owner = plan.one_per_owner
    tournament.grace_seconds = int(GRACE.read(plan.grace_seconds))


def _read_name(tournament: Tournament, typed: str) -> str:
    name = printable(typed) or f"{tournament.game_title}: {tournament.format_title}"
    if len(name) > TITLE_LENGTH:
        raise Refusal(f"A tournament's name has at most {TITLE_LENGTH} characters; this one has {len(name)}.")
    return name
