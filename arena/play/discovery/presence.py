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
from arena.play.discovery.idle_pings import ping_idle
from arena.play.discovery.ping import games_with_about
from arena.play.discovery.pinging import PingResult, Target

# Short, because a match cannot start while its bot is being pinged, and some bots never answer `/ping`.
SECONDS_TO_ANSWER = 1.5
TRUSTED_FOR = timedelta(seconds=10)
# Long enough for two tries, so that one lost packet takes nobody offline.
SILENCE_FORGIVEN_FOR = timedelta(seconds=17)


def watched_bots() -> BotQuerySet:
    return policy.entered(Room.get().event).filter(~policy.BANNED, kind=Kind.HTTP)


def known_only_from_scan(bot: Bot) -> bool:
    """It has no owner and the organiser did not add it, so its `/ping` may rename or move it."""
    return bot.found_by_scan and not bot.owner


def recheck() -> None:
    """Pings the bots that are offline, or have not been heard from lately."""
    # A time in the future means that the clock was set back.
    now = timezone.now()
    due = Q(online=False) | ~Q(last_seen__range=(now - TRUSTED_FOR, now + TRUSTED_FOR))
    # A bot entered in a tournament by its URL is not on the roster, but the ready check needs its status.
    entered = Entrant.objects.filter(
        withdrawal=0, tournament__command_lease=None, tournament__status__in=BEFORE_START + UNDER_WAY
    )
    due |= Q(pk__in=entered.filter(awaited_since__isnull=False).values("bot"))
    bots = watched_bots() | Bot.objects.filter(~policy.BANNED, kind=Kind.HTTP, pk__in=entered.values("bot"))
    check = PresenceCheck(bots.filter(due))
    for results in ping_idle(check.targets, SECONDS_TO_ANSWER):
        check.record(results, forgiving=True)


class PresenceCheck:
    """Says where to ping the given bots, and stores from the results which are online."""

    def __init__(self, bots: BotQuerySet) -> None:
        self._bots: dict[Target, list[Bot]] = {}
        for bot in bots:
            address = parse_address(bot.url)
            pinged = replace(address, path="") if known_only_from_scan(bot) else address
            target = Target(pinged, server_of(bot.key), bot.pinned_ip, games_with_about([bot.game]))
            self._bots.setdefault(target, []).append(bot)

    @property
    def targets(self) -> list[Target]:
        return list(self._bots)

    def record(self, results: Iterable[PingResult], *, forgiving: bool = False) -> None:
        heard = [(bot, result) for result in results for bot in self._bots.get(result.target, ())]
        # A bot may have moved since it was read, and then this answer is not about it.
        urls = dict(Bot.objects.filter(pk__in=[bot.pk for bot, _ in heard]).values_list("pk", "url"))
        heard = [(bot, result) for bot, result in heard if urls.get(bot.pk) == bot.url]
        presence.heard_from({bot.pk: result.latency_ms for bot, result in heard if _is_there(bot, result)})
        gone = [
            bot.pk
            for bot, result in heard
            if not _is_there(bot, result) and not (forgiving and _may_be_a_lost_packet(bot, result))
        ]
        presence.set_online(Bot.objects.filter(pk__in=gone), False)


def _is_there(bot: Bot, result: PingResult) -> bool:
    """Many bots have no `/ping`, so connecting is enough, unless another program now has a scanned bot's port."""
    if known_only_from_scan(bot) and result.status:
        return result.ping is not None and bot.game in result.ping.games
    return result.connected


def _may_be_a_lost_packet(bot: Bot, result: PingResult) -> bool:
    silent = not result.connected and not result.refused
    return silent and bot.last_seen is not None and timezone.now() - bot.last_seen < SILENCE_FORGIVEN_FOR
