"""Listed bots and the people around them, for tests inside one process."""

from arena.base.actors import Actor
from arena.base.addresses import parse_address, resolve
from arena.core.bots.models import Bot, Kind


def enlist(name, url, game="dynamite", **fields):
    address = parse_address(url)
    return Bot.objects.create(
        name=name, game=game, kind=Kind.HTTP, url=address.url, key=resolve(address).key, **fields
    )


def guest(name="guest"):
    return Actor(visitor=name, ip="127.0.0.9")


def owner_of(*bots):
    return Actor(visitor=f"owner of {bots[0].pk}", ip="127.0.0.8", bot_ids=frozenset(bot.pk for bot in bots))
