"""A bot as the API shows it."""

from arena.base.actors import Actor
from arena.core.bots.models import Bot
from games.contract import Message


def bot_record(bot: Bot, actor: Actor) -> Message:
    record = {
        "id": bot.pk,
        "name": bot.name,
        "game": bot.game,
        "online": bot.online,
        "player": bot.player,
        "kind": bot.kind,
        "version": bot.version,
        "working": bot.working,
        "latency_ms": bot.latency_ms,
    }
    if bot.url and actor.owns(bot.pk):
        record |= {"url": bot.url, "dialect": bot.dialect}
    return record
