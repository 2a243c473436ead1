"""Keeps a row for each house bot, so that they have records and ratings like any other."""

from arena.core.bots.models import Bot, Kind
from games.registry import all_games


def enrol_house_bots() -> None:
    shipped = [(slug, name) for slug, game in all_games().items() for name in game.house_bots]
    rows = Bot.objects.filter(kind=Kind.HOUSE)
    stored = {
        (game, name): (pk, online)
        for pk, game, name, online in rows.values_list("pk", "game", "strategy", "online")
    }
    Bot.objects.bulk_create(
        [
            Bot(kind=Kind.HOUSE, game=game, name=name, strategy=name)
            for game, name in shipped
            if (game, name) not in stored
        ],
        ignore_conflicts=True,
    )
    for bot, (pk, online) in stored.items():
        if online != (bot in shipped):
            # Its game was uninstalled, or is back. Its record stays either way.
            rows.filter(pk=pk).update(online=not online, unlisted=online)
