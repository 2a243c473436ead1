"""Keeps `online` and latency current for the bots that listen for HTTP."""

from collections.abc import Iterable
from dataclasses import replace
from datetime import timedelta

from django.db.models import Q
from django.utils import timezone

from arena.base.addresses import parse_address, server_of
from arena.core.bots import policy, presence
from arena.core.bots.models import Bot, BotQuerySet, Kind
from arena.core.events.models import Room
from arena.core.tournaments.models import BEFORE_START, UNDER_WAY, Entrant
from arena.play.discovery.sweep import Echo, Target
from arena.play.discovery.visits import visit

# Short, since a match waits for its bot meanwhile, and some bots never answer a path that they do not know.
SECONDS_TO_ANSWER = 1.5
TRUSTED_FOR = timedelta(seconds=10)
# Long enough for two tries, so that one lost packet takes nobody offline.
SILENCE_FORGIVEN_FOR = timedelta(seconds=17)


def watched_bots() -> BotQuerySet:
    return policy.entered(Room.get().event).filter(~policy.BANNED, kind=Kind.HTTP)


def is_stray(bot: Bot) -> bool:
    """Nobody speaks for it: all that is known of it comes from `/ping`."""
    return bot.found_by_scan and not bot.owner


def recheck() -> None:
    """Pings the bots that are offline, or have not been heard from lately."""
    due = Q(online=False) | Q(last_seen=None) | Q(last_seen__lt=timezone.now() - TRUSTED_FOR)
    # One entered by its URL is not on the roster, but its tournament's ready check asks after it.
    entered = Entrant.objects.filter(
        withdrawal=0, tournament__command_lease=None, tournament__status__in=BEFORE_START + UNDER_WAY
    )
    bots = watched_bots() | Bot.objects.filter(~policy.BANNED, kind=Kind.HTTP, pk__in=entered.values("bot"))
    register = Register(bots.filter(due))
    for echoes in visit(register.targets, SECONDS_TO_ANSWER):
        register.mark(echoes, forgiving=True)


class Register:
    """Bots by where they are pinged. One server may hold several."""

    def __init__(self, bots: BotQuerySet) -> None:
        self._bots: dict[Target, list[Bot]] = {}
        for bot in bots:
            address = parse_address(bot.url)
            pinged = replace(address, path="") if is_stray(bot) else address
            self._bots.setdefault(Target(pinged, server_of(bot.key), bot.pinned_ip), []).append(bot)

    @property
    def targets(self) -> list[Target]:
        return list(self._bots)

    def mark(self, echoes: Iterable[Echo], *, forgiving: bool = False) -> None:
        heard = [(bot, echo) for echo in echoes for bot in self._bots.get(echo.target, ())]
        # A bot may have moved since it was read, and then this answer is not about it.
        urls = dict(Bot.objects.filter(pk__in=[bot.pk for bot, _ in heard]).values_list("pk", "url"))
        heard = [(bot, echo) for bot, echo in heard if urls.get(bot.pk) == bot.url]
        presence.heard_from({bot.pk: echo.latency_ms for bot, echo in heard if _is_there(bot, echo)})
        gone = [
            bot.pk
            for bot, echo in heard
            if not _is_there(bot, echo) and not (forgiving and _may_have_missed_it(bot, echo))
        ]
        presence.set_online(Bot.objects.filter(pk__in=gone), False)


def _is_there(bot: Bot, echo: Echo) -> bool:
    """Taking the connection is enough, as many bots have no `/ping`. But a stray's port may change hands."""
    if is_stray(bot) and echo.status:
        return echo.ping is not None and bot.game in echo.ping.games
    return echo.connected


def _may_have_missed_it(bot: Bot, echo: Echo) -> bool:
    silent = not echo.connected and not echo.refused
    return silent and bot.last_seen is not None and timezone.now() - bot.last_seen < SILENCE_FORGIVEN_FOR
