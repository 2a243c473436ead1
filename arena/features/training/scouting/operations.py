"""Chooses the matches behind a scouting report, and says who may read it."""

from functools import lru_cache

from django.db.models import QuerySet

from arena.base.actors import Actor
from arena.base.errors import Forbidden, NotFound
from arena.core.bots import policy
from arena.core.bots.models import Bot
from arena.core.events.models import Room
from arena.core.matches.models import Seat, Status
from arena.core.matches.transcripts import load_transcripts
from games.registry import get_game
from games.scouting.report import MOST_MATCHES, MOST_MOVES, Appearance, Report, scout


def scouting_is_open() -> bool:
    event = Room.get().event
    return event is None or event.scouting_open


def may_scout(actor: Actor, bot: Bot) -> bool:
    return actor.owns(bot.pk) or scouting_is_open()


def scout_bot(actor: Actor, bot_id: int, version: int | None = None) -> tuple[Bot, int, Report]:
    """The report on one version of a bot, by default the present one."""
    bot = policy.visible_bot(actor, bot_id)
    if not may_scout(actor, bot):
        raise Forbidden(f"During the event, only its owner and the organiser see the report on {bot.name}.")
    version = bot.version if version is None else version
    if not 1 <= version <= bot.version:
        raise NotFound(f"{bot.name} has no version {version}: its latest is {bot.version}.")
    return bot, version, report_on(bot.game, Seat.objects.filter(bot=bot, bot_version=version))


def report_on(game: str, seats: QuerySet[Seat]) -> Report:
    """From the newest of these seats' matches that are finished and public, and no part of a demo."""
    played = seats.filter(match__status=Status.FINISHED, match__rounds_played__gt=0)
    played = played.filter(match__rules_version=get_game(game).version).exclude(match__event__is_demo=True)
    newest = played.order_by("-pk").values_list("pk", "match__seed", "match__rounds_played")[:MOST_MATCHES]
    needed, moves = [], 0
    for seat, seed, rounds in newest:
        if moves < MOST_MOVES:
            needed.append((seat, seed))
        moves += 2 * rounds
    return _report(game, tuple(needed))


@lru_cache(maxsize=256)
def _report(game: str, needed: tuple[tuple[int, int], ...]) -> Report:
    """A finished match never changes. The seed is in the key since a database may use an id again."""
    seats = Seat.objects.filter(pk__in=[seat for seat, _ in needed]).order_by("-pk")
    rows = list(seats.values_list("match", "match__settings", "number", "match__seed"))
    transcripts = load_transcripts(match for match, *_ in rows)
    appearances = (
        Appearance(settings, len(transcripts[match].moves[0]), number, transcripts[match], seed, match)
        for match, settings, number, seed in rows
        if transcripts[match].moves
    )
    return scout(get_game(game), appearances)
