from collections import Counter
from typing import Any

from django.http import HttpResponse
from django.shortcuts import render

from arena.base.web.request import Request
from arena.core.bots import policy
from arena.core.bots.models import Kind
from arena.core.events.models import Event, Room
from arena.features.watching.pages import listings, tables
from arena.features.watching.pages.levels import by_level
from arena.features.watching.pages.matches import paces
from games.contract import Game
from games.registry import all_games, get_game


def front(request: Request) -> HttpResponse:
    room = Room.get()
    event = room.event
    game = _chosen_game(request, event)
    settings = tables.usual_settings(game, event)
    context = _roster_context(game, event) | {
        "room": room,
        "event": event,
        "games": all_games().values(),
        "table": tables.own_table(request.actor, game, event) if game.table_regulars else None,
        "own_settings": [(setting, settings[setting.name]) for setting in game.own_settings],
        "time_limits": [(setting, settings[setting.name]) for setting in game.time_limits],
        "paces": paces(game),
        "matches": listings.front_page_matches(event),
    }
    return render(request, "features/watching/pages/front.html", context)


def roster(request: Request) -> HttpResponse:
    """The parts of the front page that change when a bot comes or goes."""
    event = Room.get().event
    context = _roster_context(_chosen_game(request, event), event)
    return render(request, "features/watching/pages/roster.html", context)


def _chosen_game(request: Request, event: Event | None) -> Game:
    typed, games = request.GET.get("game"), all_games()
    with_a_table = max(games.values(), key=lambda game: bool(game.table_regulars))
    return get_game(typed) if typed else games.get(event.game if event else "", with_a_table)


def _roster_context(game: Game, event: Event | None) -> dict[str, Any]:
    bots = list(policy.roster(event).filter(game=game.slug).order_by("pk"))
    remote = [bot for bot in bots if bot.is_remote]
    ready = [bot for bot in remote if bot.online and not bot.working]
    house = [bot for bot in bots if bot.kind == Kind.HOUSE and bot.strategy in game.house_bots]
    others = policy.roster(event).filter(online=True).exclude(kind=Kind.HOUSE).exclude(game=game.slug)
    counts = Counter(others.values_list("game", flat=True))
    return {
        "game": game,
        "elsewhere": [(each, counts[slug]) for slug, each in all_games().items() if counts[slug]],
        "remote": sorted(remote, key=lambda bot: not bot.online),
        "ready": ready,
        "levels": by_level(game, house),
        "first_choices": [bot.player for bot in [*ready, *reversed(house)][:2]],
    }
