"""A bot as the API shows it."""

from arena.base.actors import Actor
from arena.base.records import OPTIONAL, Record
from arena.core.bots.models import Bot


class BotRecord(Record):
    """`player` names it in a match. Only its owner and the organiser get `url` and `dialect`."""

    id: int
    name: str
    game: str
    online: bool
    player: str
    kind: str
    version: int
    working: bool
    latency_ms: float | None
    url: str = OPTIONAL
    dialect: str = OPTIONAL

    def __init__(self, bot: Bot, actor: Actor, **given: object) -> None:
        private = {"url": bot.url, "dialect": bot.dialect} if bot.url and actor.owns(bot.pk) else {}
        super().__init__(bot, **private | given)
