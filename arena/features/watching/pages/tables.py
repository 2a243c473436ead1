"""Who sits at a game's table on the front page, before the first Play makes it a match."""

from itertools import cycle, islice

from arena.base.actors import Actor
from arena.base.names import tell_apart
from arena.base.records import Record
from arena.core.bots import policy
from arena.core.bots.models import BotQuerySet, Kind
from arena.core.events.models import Event, settings_of
from arena.core.matches.models import Match, Seat, Status
from arena.core.matches.records import Snapshot, board_of, snapshot
from games.contract import Game
from games.errors import Refusal
from games.referee import Referee
from games.settings import Settings


class TableRecord(Record):
    players: list[str]
    full: bool
    snapshot: Snapshot


def roster(game: Game, event: Event | None) -> BotQuerySet:
    return policy.roster(event).filter(game=game.slug).order_by("pk")


def usual_settings(game: Game, event: Event | None) -> Settings:
    return game.read_settings(settings_of(event, game.slug))


def set_table(game: Game, event: Event | None, extra: int) -> TableRecord:
    """The game's regulars, every bot that is ready, and `extra` more house bots, as far as there are seats."""
    if not game.table_regulars:
        raise Refusal(f"{game.title} has no table: pick its players and launch a match.")
    ready = policy.opponents(game.slug, event)
    house = {bot.strategy: bot for bot in ready if bot.kind == Kind.HOUSE}
    regulars = [house[name] for name in game.table_regulars if name in house]
    # Rows that share a key are one program, which can take only one seat.
    visitors = {bot.key: bot for bot in ready if bot.is_remote}
    others = cycle(bot for bot in house.values() if bot not in regulars)
    bots = [*regulars, *visitors.values(), *islice(others, min(extra, game.most_seats))][: game.most_seats]
    game.check_seats(len(bots))
    names = tell_apart(bot.name for bot in bots)
    seats = [Seat(name=name, kind=bot.kind, bot=bot) for name, bot in zip(names, bots, strict=True)]
    match = Match(game=game.slug, settings=usual_settings(game, event), status="ready", rounds_allowed=0)
    opening = board_of(Referee(game, match.settings, len(seats), match.seed))
    players, full = [bot.player for bot in bots], len(bots) == game.most_seats
    return TableRecord(players=players, full=full, snapshot=snapshot(match, seats, opening))


def own_table(actor: Actor, game: Game, event: Event | None) -> Match | None:
    """The match that this visitor last played at the table, unless it was abandoned."""
    tables = Match.objects.filter(starter=actor.visitor, rounds_allowed__isnull=False, debug=False)
    latest = tables.filter(game=game.slug).order_by("pk").last() if actor.visitor else None
    return latest if latest and latest.status != Status.VOID and latest.event == event else None
