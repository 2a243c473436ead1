"""Keeps `online` and latency current for the bots that listen for HTTP."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from datetime import timedelta

from django.db.models import Q
from django.utils import timezone

from arena.base.addresses import parse_address, server_of
from arena.core.bots import policy, presence, versions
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
    return policy.active(Room.get().event).filter(kind=Kind.HTTP)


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
    bots = watched_bots() | Bot.objects.filter(kind=Kind.HTTP, pk__in=entered.values("bot")).exclude(
        policy.BARRED
    )
    ping_now(bots.filter(due))


def ping_now(bots: BotQuerySet) -> None:
    targets = by_target(bots)
    for results in ping_idle(list(targets), SECONDS_TO_ANSWER):
        record(
            [result for result in results if not _may_be_a_lost_packet(targets[result.target], result)],
            targets,
        )


def by_target(bots: BotQuerySet) -> dict[Target, list[Bot]]:
    targets = defaultdict(list)
    for bot in bots:
        address = parse_address(bot.url)
        pinged = replace(address, path="") if known_only_from_scan(bot) else address
        targets[Target(pinged, server_of(bot.key), bot.pinned_ip, games_with_about([bot.game]))].append(bot)
    return targets


def record(results: Iterable[PingResult], targets: dict[Target, list[Bot]]) -> None:
    """Stores which of the bots are online, and any change in their code."""
    heard = [(bot, result) for result in results for bot in targets.get(result.target, ())]
    # A bot may have moved since it was read, and then this answer is not about it.
    urls = dict(Bot.objects.filter(pk__in=[bot.pk for bot, _ in heard]).values_list("pk", "url"))
    heard = [(bot, result) for bot, result in heard if urls.get(bot.pk) == bot.url]
    there = {bot: result for bot, result in heard if _is_there(bot, result)}
    presence.heard_from({bot.pk: result.latency_ms for bot, result in there.items()})
    presence.set_online(Bot.objects.filter(pk__in=[bot.pk for bot, _ in heard if bot not in there]), False)
    for bot, result in there.items():
        if result.ping and result.ping.sha256 not in ("", bot.code_sha256):
            versions.note_running_code(bot.pk, result.ping.sha256)


def _is_there(bot: Bot, result: PingResult) -> bool:
    """Many bots have no `/ping`, so connecting is enough, unless another program now has a scanned bot's port."""
    if known_only_from_scan(bot) and result.status:
        return result.ping is not None and bot.game in result.ping.games
    return result.connected


def _may_be_a_lost_packet(bots: Iterable[Bot], result: PingResult) -> bool:
    silent, lately = not result.connected and not result.refused, timezone.now() - SILENCE_FORGIVEN_FOR
    return silent and any(bot.last_seen and bot.last_seen > lately for bot in bots)
