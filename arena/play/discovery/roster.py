"""Puts what a scan finds on the roster, once.

Anyone on the network can answer a scan with any name or id. So an answer never changes a bot that has an owner
or was added by the organiser, and never moves a bot away from an address at which it is online.
"""

from collections.abc import Sequence

from django.db.models import Q

from arena.base.addresses import THIS_MACHINE, server_of
from arena.base.bus import feeds
from arena.base.bus.feeds import Topic
from arena.base.database import exclusive
from arena.core.bots import policy, presence
from arena.core.bots.models import Bot, Kind
from arena.core.events.models import Room
from arena.play.discovery.models import Sighting
from arena.play.discovery.presence import known_only_from_scan, watched_bots
from arena.play.discovery.scanning import FoundPlayer


def enrol(players: Sequence[FoundPlayer]) -> None:
    # Most have not changed since the last scan. Leaving those out keeps the database's lock short.
    settled = watched_bots().filter(online=True, url__in=[player.address.url for player in players])
    known = set(settled.values_list("game", "url", "key", "ping_id", "sighting__name"))
    players = [it for it in players if (it.game, it.address.url, it.key, it.ping_id, it.name) not in known]
    if not players:
        return
    with exclusive():
        room = Room.get()
        for player in players:
            _enrol(player, room)
    feeds.changed(Topic.BOTS)


def follow_moves(players: Sequence[FoundPlayer]) -> None:
    """After a scan, moves each bot that is now offline to the new address at which its id answered."""
    gone = set(Bot.objects.filter(found_by_scan=True, online=False).values_list("ping_id", flat=True))
    enrol([player for player in players if player.ping_id and player.ping_id in gone])


def _enrol(player: FoundPlayer, room: Room) -> None:
    bot = _known_here(player, room)
    if bot is None and player.ping_id:
        bot = policy.joined(room.event).filter(game=player.game, ping_id=player.ping_id).first()
        if bot and (bot.online or not known_only_from_scan(bot)):
            return
    if bot is None or not policy.has_joined(bot):
        # A bot that merely listens has shown neither the door code nor a personal link.
        is_open = room.takes_entries and not room.door_code and not room.class_only
        if not is_open or (room.event and room.event.game != player.game):
            return
        bot = bot or Bot(kind=Kind.HTTP, game=player.game)
        bot.name, bot.found_by_scan = player.name, True
        policy.admit(bot, room.event, by_organiser=False)
    if known_only_from_scan(bot):
        if _pinged_name(bot) != player.name and not (room.event and room.event.entries_closed):
            bot.name = player.name
        bot.url, bot.key = player.address.url, player.key
    bot.ping_id = player.ping_id
    bot.save()
    if bot.url == player.address.url:
        presence.heard_from({bot.pk: player.latency_ms})
    Sighting.objects.update_or_create(bot=bot, defaults={"name": player.name})


def _known_here(player: FoundPlayer, room: Room) -> Bot | None:
    server, url = server_of(player.key), player.address.url
    on_server = Q(key=server) | Q(key__startswith=f"{server}/") | Q(url=url)
    nearby = policy.joined(room.event).filter(on_server) | policy.known_by_url().filter(url=url)
    nearby = nearby.filter(kind=Kind.HTTP, game=player.game).select_related("sighting")
    same = [bot for bot in nearby if _is_the_same(bot, player)]
    return min(
        same, key=lambda bot: (not policy.has_joined(bot), policy.has_left(bot), bot.url != url), default=None
    )


def _is_the_same(bot: Bot, player: FoundPlayer) -> bool:
    same_name = _pinged_name(bot) == player.name
    if policy.has_left(bot) and not same_name:
        return False
    if bot.url == player.address.url:
        return True
    if known_only_from_scan(bot):
        # It changed its prefix, or answers at another of this machine's addresses.
        return same_name or not player.key.startswith(THIS_MACHINE)
    return bot.key == player.key


def _pinged_name(bot: Bot) -> str:
    return bot.sighting.name if hasattr(bot, "sighting") else bot.name
