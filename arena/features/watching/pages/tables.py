"""Who sits at a game's table on the front page, before the first Play makes it a match."""

from collections.abc import Collection
from itertools import chain, cycle, islice

from arena.base.actors import Actor
from arena.base.names import tell_apart
from arena.base.records import Record
from arena.core.bots import policy
from arena.core.bots.models import Kind
from arena.core.events.models import Event, settings_of
from arena.core.matches.models import Match, Purpose, Seat, Status
from arena.core.matches.records import Snapshot, board_of, snapshot
from games.contract import Game
from games.errors import Refusal
from games.referee import Referee
from games.settings import Settings


class OfferedSeat(Record):
    key: str
    name: str
    seated: bool


class TableRecord(Record):
    seats: list[OfferedSeat]
    players: list[str]
    full: bool
    snapshot: Snapshot


def usual_settings(game: Game, event: Event | None) -> Settings:
    return game.read_settings(settings_of(event, game.slug))


def set_table(game: Game, event: Event | None, extra: int, without: Collection[str] = ()) -> TableRecord:
    """The game's regulars, every bot that is ready, and `extra` more house bots, as far as there are seats.

    With any `extra`, the game's livelier company replaces the regulars.
    `without` has the keys of seats to leave empty. It is ignored if too few would be left.
    """
    if not game.table_regulars:
        raise Refusal(f"{game.title} has no table: pick its players and launch a match.")
    ready = policy.opponents(game.slug, event)
    house = {bot.strategy: bot for bot in ready if bot.kind == Kind.HOUSE}
    regulars = [house[name] for name in game.table_regulars if name in house]
    # Rows that share a key are one program, which can take only one seat.
    visitors = {bot.key: bot for bot in ready if bot.is_remote}
    others = cycle(bot for bot in house.values() if bot not in regulars)
    company = [house[name] for name in game.table_company if name in house]
    seated_house = chain(company if extra and company else regulars, others)
    bots = [*islice(seated_house, len(regulars)), *visitors.values()]
    bots = [*bots, *islice(seated_house, min(extra, game.most_seats))][: game.most_seats]
    game.check_seats(len(bots))
    names = tell_apart(bot.name for bot in bots)
    # A house bot can have several seats: `house:bully/1`, `house:bully/2`.
    keys = [f"{bot.player}/{bots[:seat].count(bot) + 1}" for seat, bot in enumerate(bots)]
    offered = dict(zip(keys, zip(names, bots, strict=True), strict=True))
    seated = {key: seat for key, seat in offered.items() if key not in without}
    seated = seated if len(seated) >= 2 else offered
    seats = [Seat(name=name, kind=bot.kind, bot=bot) for name, bot in seated.values()]
    match = Match(game=game.slug, settings=usual_settings(game, event), status="ready", rounds_allowed=0)
    opening = board_of(Referee(game, match.settings, len(seats), match.seed))
    return TableRecord(
        seats=[OfferedSeat(key=key, name=name, seated=key in seated) for key, (name, _) in offered.items()],
        players=[bot.player for _, bot in seated.values()],
        full=len(bots) == game.most_seats,
        snapshot=snapshot(match, seats, opening),
    )


def own_table(actor: Actor, game: Game, event: Event | None) -> Match | None:
    """The match that this visitor last played at the table, unless it was abandoned."""
    tables = Match.objects.filter(starter=actor.visitor, game=game.slug, rounds_allowed__isnull=False)
    latest = tables.exclude(purpose=Purpose.DEBUG).order_by("pk").last() if actor.visitor else None
    return latest if latest and latest.status != Status.VOID and latest.event == event else None
