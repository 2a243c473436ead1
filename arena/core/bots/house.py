"""Keeps a row for each house bot, so that they have records and ratings like any other."""

from django.db.models import Q

from arena.core.bots import presence
from arena.core.bots.models import Bot, Kind
from games.registry import all_games


def enrol_house_bots() -> None:
    shipped = [(slug, name) for slug, game in all_games().items() for name in game.house_bots]
    rows = Bot.objects.filter(kind=Kind.HOUSE)
    stored = {(game, name): pk for pk, game, name in rows.values_list("pk", "game", "strategy")}
    Bot.objects.bulk_create(
        [
            Bot(kind=Kind.HOUSE, game=game, name=name, strategy=name)
            for game, name in shipped
            if (game, name) not in stored
        ],
        ignore_conflicts=True,
    )
    # The bots of an uninstalled game leave the roster until it is back, and keep their records.
    gone = Q(pk__in=[pk for bot, pk in stored.items() if bot not in shipped])
    for bots, installed in ((rows.filter(gone), False), (rows.exclude(gone), True)):
        presence.set_online(bots, installed)
        if bots.filter(unlisted=installed).exists():
            bots.update(unlisted=not installed)
