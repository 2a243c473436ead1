"""What people do with casual matches, and who may."""

from collections.abc import Mapping, Sequence

from django.db.models import Q
from django.utils import timezone

from arena.base import limits
from arena.base.actors import OPERATOR, Actor
from arena.base.database import exclusive
from arena.base.errors import Conflict, Forbidden, TooMany
from arena.core.bots import policy
from arena.core.bots.players import Player, read_players
from arena.core.events.models import Room
from arena.core.events.presets import settings_in
from arena.core.matches.lifecycle import announce, create_matches, void_matches
from arena.core.matches.models import Lease, Match, Priority, Purpose, Status, secret_seed
from arena.core.matches.records import public_match
from games.contract import Game
from games.errors import Refusal
from games.registry import get_game
from games.settings import Setting, Settings

PACE = Setting("pace", "Rounds a second", 1, limits.SLOWEST_PACE, limits.FASTEST_PACE, whole=False)
STEP = Setting("rounds", "Rounds to step", 1, 1, 100_000)


def start_match(
    actor: Actor,
    game_name: str,
    typed_players: Sequence[str],
    settings: Mapping[str, object] | None = None,
    *,
    pace: float | None = None,
    hurry: bool = False,
    stepped: bool = False,
    debug: bool = False,
    seed: int | str | None = None,
    reserved_for: Lease | None = None,
) -> Match:
    game = get_game(game_name)
    game.check_seats(len(typed_players))
    match = Match(
        game=game.slug,
        settings=read_settings(actor, game, settings or {}),
        seed=read_seed(seed),
        event=Room.get().event,
        starter=actor.visitor,
        pace=None if pace is None else PACE.read(pace),
        hurries=hurry,
        reserved_for=reserved_for,
    )
    if stepped or debug:
        match.rounds_allowed, match.status, match.stepped_at = 0, Status.PAUSED, timezone.now()
    players = read_players(game, typed_players, actor)
    with exclusive():
        _grant(actor, match, players, debug=debug)
        _make_way(actor, match)
        _end_slow_practice(actor, players)
        create_matches([(match, players)])
    return match


def step_match(actor: Actor, match_id: int, after: int, rounds: int = 1) -> Match:
    """Plays on from round `after`. Asked twice for the same step, it plays it once."""
    rounds = int(STEP.read(rounds))
    with exclusive():
        match = _own_match(actor, match_id, "play")
        if not match.stepped:
            raise Conflict(f"Match {match.pk} plays by itself.")
        if match.priority == Priority.GUEST:
            policy.require_guest_play(actor)
        if match.status == Status.PAUSED and match.rounds_played == after:
            if not match.lease_id:
                _require_room(actor)
            match.rounds_allowed, match.stepped_at = after + rounds, timezone.now()
            match.status = Status.RUNNING if match.lease_id else Status.QUEUED
            _save(match, "rounds_allowed", "stepped_at", "status")
    return match


def set_pace(actor: Actor, match_id: int, pace: float | None, hurry: bool = False) -> Match:
    with exclusive():
        match = _own_match(actor, match_id, "change the pace of")
        if not match.ended:
            match.pace = None if pace is None else PACE.read(pace)
            match.hurries = hurry
            _save(match, "pace", "hurries")
    return match


def stop_match(actor: Actor, match_id: int) -> Match:
    with exclusive():
        match = public_match(match_id)
        # It holds their bot, so an owner may stop it from any device, whoever started it.
        if not (may_control(actor, match) or _plays_in(actor, match)):
            raise Forbidden(
                "Only its starter, the owner of a bot in it or the organiser may stop this match."
            )
        if match.rated:
            raise Conflict("This match belongs to a tournament: void it from the tournament's control page.")
        void_matches(Match.objects.open().filter(pk=match_id), "It was stopped.")
    return public_match(match_id)


def rerun_match(actor: Actor, match_id: int) -> Match:
    """A debug match once more, with the same players, settings and seed."""
    match = _own_match(actor, match_id, "rerun")
    if not match.debug:
        raise Conflict("Only a debug match can be rerun on its seed.")
    seats = match.seats.select_related("bot")
    players = [Player(seat.name, seat.bot, seat.dialect) for seat in seats]
    same = {field: getattr(match, field) for field in ("game", "settings", "seed", "event", "pace")}
    again = Match(starter=actor.visitor, rounds_allowed=0, status=Status.PAUSED, **same)
    with exclusive():
        _grant(actor, again, players, debug=True)
        void_matches(Match.objects.open().filter(pk=match.pk), "It was run again.")
        _make_way(actor, again)
        create_matches([(again, players)])
    return again


def may_control(actor: Actor, match: Match) -> bool:
    started = bool(match.starter and match.starter == actor.visitor)
    return actor.is_organiser or started or (match.debug and _plays_in(actor, match))


def _plays_in(actor: Actor, match: Match) -> bool:
    return any(seat.bot_id in actor.bot_ids for seat in match.seats.all())


def read_settings(actor: Actor, game: Game, given: Mapping[str, object]) -> Settings:
    """What is not given is as the event has it. A command goes by the game's own defaults."""
    event = None if actor is OPERATOR else Room.get().event
    settings = settings_in(event, game, given)
    if not actor.is_organiser:
        allowed = settings_in(event, game, {})
        for limit in game.time_limits:
            most = max(limit.default, allowed[limit.name])
            if settings[limit.name] > most:
                raise Forbidden(f"Only the organiser may raise {limit.name} above {most:g}.")
    return settings


def read_seed(given: int | str | None) -> int:
    if given is None:
        return secret_seed()
    try:
        seed = int(given)
    except ValueError:
        seed = 2**63
    if not -(2**63) <= seed < 2**63:
        raise Refusal(f"The seed must be a whole number of at most 18 digits, not {str(given)[:40]!r}.")
    return seed


def _grant(actor: Actor, match: Match, players: Sequence[Player], *, debug: bool) -> None:
    """Checks that the actor may have this match, and sets its purpose by whose bots play."""
    remote = [player.bot for player in players if player.bot and player.bot.is_remote]
    borrowed = [bot for bot in remote if not actor.owns(bot.pk)]
    own_run = actor.is_organiser or len(borrowed) < len(remote)
    if debug and (borrowed or not own_run):
        raise Forbidden("A debug match has no deadline, so it is for your own bots and house bots only.")
    if debug:
        match.purpose = Purpose.DEBUG
    elif any(player.bot is None for player in players):
        match.purpose = Purpose.IN_PERSON_GUEST if borrowed else Purpose.IN_PERSON
    elif own_run:
        match.purpose = Purpose.CHALLENGE if borrowed else Purpose.PRACTICE
    else:
        match.purpose = Purpose.GUEST if borrowed else Purpose.EXHIBITION
    policy.check_match(actor, remote)
    limits.MATCHES.spend(actor)


def _make_way(actor: Actor, match: Match) -> None:
    """A visitor has one stepped match, one debug match and, as a guest, one match that plays by itself.

    A match in which people play is theirs to end.
    """
    if not actor.visitor:
        return
    earlier = Match.objects.open().filter(starter=actor.visitor)
    if match.stepped:
        stepped, debugged = earlier.filter(rounds_allowed__isnull=False), Q(purpose=Purpose.DEBUG)
        of_its_kind = stepped.filter(debugged if match.purpose == Purpose.DEBUG else ~debugged)
        void_matches(of_its_kind, "A new one took its place.")
    elif match.purpose in (watched := (Purpose.GUEST, Purpose.EXHIBITION)):
        earlier = earlier.filter(rounds_allowed=None, purpose__in=watched)
        void_matches(earlier.filter(status=Status.QUEUED), "Its starter chose another match before it began.")
        # One under way is not thrown away: it runs to its end flat out, and the new one waits for it.
        if playing := earlier.first():
            playing.pace, playing.hurries = None, False
            _save(playing, "pace", "hurries")
            match.after = playing
    match.starter_ip = "" if actor.is_organiser else actor.counted_as
    _require_room(actor)


def _end_slow_practice(actor: Actor, players: Sequence[Player]) -> None:
    """On a bot that holds one match at a time, its owner's slow or paused match would keep their new one waiting."""
    own = [it.bot for it in players if it.bot and it.bot.pk in actor.bot_ids and it.bot.capacity == 1]
    theirs = Q(starter=actor.visitor) | ~Q(purpose=Purpose.CHALLENGE)
    slow = Match.objects.open().filter(
        theirs, Q(purpose=Purpose.DEBUG) | Q(pace__isnull=False), priority=Priority.OWNER
    )
    for bot in own:
        void_matches(slow.played_by(bot.pk), "Its owner started another match.")


def _require_room(actor: Actor) -> None:
    # Only matches that a visitor started one at a time count, and not while they are paused without a worker.
    own = Match.objects.open().filter(starter_ip=actor.counted_as).exclude(starter="")
    going = own.exclude(status=Status.PAUSED, lease=None)
    if not actor.is_organiser and going.count() >= limits.OPEN_MATCHES_PER_ADDRESS:
        raise TooMany(
            f"You or your address have {limits.OPEN_MATCHES_PER_ADDRESS} matches going. Let some finish first."
        )


def _own_match(actor: Actor, match_id: int, action: str) -> Match:
    match = public_match(match_id)
    if not may_control(actor, match):
        raise Forbidden(f"Only its starter or the organiser may {action} this match.")
    return match


def _save(match: Match, *fields: str) -> None:
    match.save(update_fields=fields)
    announce([match.pk])
