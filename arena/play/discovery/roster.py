"""Puts what a scan finds on the roster, once.

Anyone on the network can answer a scan with any name or id. So an answer never changes a bot that somebody
speaks for, and never takes a bot away from an address at which it is online.
"""

from collections.abc import Sequence

from django.db.models import Q

from arena.base.addresses import THIS_MACHINE, server_of
from arena.base.bus import feeds
from arena.base.bus.feeds import Topic
from arena.base.database import exclusive
from arena.core.bots import presence
from arena.core.bots.models import Bot, Kind
from arena.core.events.models import Room
from arena.play.discovery.finds import Find
from arena.play.discovery.models import Sighting
from arena.play.discovery.presence import is_stray, watched_bots


def enrol(finds: Sequence[Find]) -> None:
    # Most are as the last scan left them, and must not keep the database locked.
    settled = watched_bots().filter(online=True, url__in=[find.address.url for find in finds])
    known = set(settled.values_list("game", "url", "key", "ping_id", "sighting__name"))
    finds = [f for f in finds if (f.game, f.address.url, f.key, f.ping_id, f.name) not in known]
    if not finds:
        return
    with exclusive():
        room = Room.get()
        for find in finds:
            _enrol(find, room)
    feeds.changed(Topic.BOTS)


def follow_moves(finds: Sequence[Find]) -> None:
    """Once a scan has shown which addresses are silent, bots that left them for others can be followed."""
    gone = set(Bot.objects.filter(found_by_scan=True, online=False).values_list("ping_id", flat=True))
    enrol([find for find in finds if find.ping_id and find.ping_id in gone])


def _enrol(find: Find, room: Room) -> None:
    bot = _known_here(find, room)
    if bot is None and (bot := _known_by_id(find, room)) and (bot.online or not is_stray(bot)):
        return
    if bot is None or bot.unlisted:
        if not room.registration_open:
            return
        bot = bot or Bot(kind=Kind.HTTP, game=find.game)
        bot.name, bot.event, bot.unlisted, bot.found_by_scan = find.name, room.event, False, True
        bot.approved = not (room.event and room.event.needs_approval)
    if is_stray(bot):
        if _pinged_name(bot) != find.name:
            bot.name = find.name
        bot.url, bot.key = find.address.url, find.key
    bot.ping_id = find.ping_id
    bot.save()
    if bot.url == find.address.url:
        presence.heard_from({bot.pk: find.latency_ms})
    Sighting.objects.update_or_create(bot=bot, defaults={"name": find.name})


def _known_here(find: Find, room: Room) -> Bot | None:
    server, url = server_of(find.key), find.address.url
    nearby = Bot.objects.filter(
        Q(event=room.event, unlisted=False) | Q(unlisted=True, url=url),
        Q(key=server) | Q(key__startswith=f"{server}/") | Q(url=url),
        kind=Kind.HTTP,
        game=find.game,
    )
    same = [bot for bot in nearby.select_related("sighting") if _is_the_same(bot, find)]
    return min(same, key=lambda bot: (bot.unlisted, bot.retired, bot.url != url), default=None)


def _is_the_same(bot: Bot, find: Find) -> bool:
    same_name = _pinged_name(bot) == find.name
    if bot.retired and not same_name:
        return False
    if bot.url == find.address.url:
        return True
    if is_stray(bot):
        # It changed its prefix, or answers at another of this machine's addresses.
        return same_name or not find.key.startswith(THIS_MACHINE)
    return bot.key == find.key


def _known_by_id(find: Find, room: Room) -> Bot | None:
    if not find.ping_id:
        return None
    return Bot.objects.filter(game=find.game, ping_id=find.ping_id, event=room.event, unlisted=False).first()


def _pinged_name(bot: Bot) -> str:
    return bot.sighting.name if hasattr(bot, "sighting") else bot.name
