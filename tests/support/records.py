"""Finished matches with chosen results, stored without being played."""

from django.utils import timezone

from arena.core.bots.models import Bot, Kind
from arena.core.matches.models import Match, Seat, Status
from games.registry import get_game


def new_bot(name, game="dynamite", **fields):
    return Bot.objects.create(name=name, game=game, kind=Kind.SOCKET, **fields)


def record(*placed, times=1, scores=None, **fields):
    """The bots finish in the order given."""
    game = placed[0].game
    usual = {"rated": True, "status": Status.FINISHED, "event": placed[0].event, "ended_at": timezone.now()}
    settings = get_game(game).read_settings({})
    matches = Match.objects.bulk_create(
        Match(game=game, settings=settings, **usual | fields) for _ in range(times)
    )
    Seat.objects.bulk_create(
        Seat(
            match=match,
            number=n,
            name=bot.name,
            kind=bot.kind,
            bot=bot,
            bot_version=bot.version,
            rank=n + 1,
            score=scores[n] if scores else 0,
        )
        for match in matches
        for n, bot in enumerate(placed)
    )
    return matches[-1]
