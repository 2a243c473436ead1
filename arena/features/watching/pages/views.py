from typing import Any

from django.http import HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from arena.base.web.request import Request, number_in
from arena.core.bots import policy
from arena.core.bots.models import Kind
from arena.core.events.models import Event, Room
from arena.core.matches.models import Match, Status
from arena.core.matches.operations import may_control
from arena.core.matches.records import public_match
from arena.features.watching.pages import listings, tables
from games.contract import Game
from games.errors import unknown
from games.registry import all_games, get_game
from games.settings import TIME_LIMITS

PACES = {"Slow": 0.5, "Easy to follow": 1, "Brisk": 4, "Fast": 25}
"""As multiples of the game's own."""

SHOWN_STATUSES = {"live": [Status.RUNNING, Status.PAUSED], "waiting": [Status.QUEUED]}


@require_safe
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
        "time_limits": [(setting, settings[setting.name]) for setting in TIME_LIMITS],
        "paces": _paces(game),
        "matches": listings.front_page_matches(event),
    }
    return render(request, "features/watching/pages/front.html", context)


@require_safe
def roster(request: Request) -> HttpResponse:
    """The parts of the front page that change when a bot comes or goes."""
    event = Room.get().event
    return render(
        request, "features/watching/pages/roster.html", _roster_context(_chosen_game(request, event), event)
    )


@require_safe
def match(request: Request, match_id: int) -> HttpResponse:
    match = public_match(match_id)
    game = get_game(match.game)
    seats = list(match.seats.all())
    listed = policy.roster(Room.get().event).filter(seats__match=match)
    players: dict[int | None, str] = {bot.pk: bot.player for bot in listed}
    rematch = [players.get(seat.bot_id) for seat in seats]
    context = {
        "match": match,
        "game": game,
        "seats": seats,
        "listed": players,
        "rematch": rematch if all(rematch) else None,
        "settings": [(setting.label, match.settings.get(setting.name)) for setting in game.settings],
        "in_control": may_control(request.actor, match),
        "paces": _paces(game, match.pace),
    }
    return render(request, "features/watching/pages/match.html", context)


@require_safe
def matches(request: Request) -> HttpResponse:
    found = Match.objects.on_record()
    game = get_game(name) if (name := request.GET.get("game")) else None
    if game:
        found = found.filter(game=game.slug)
    show = request.GET.get("show", "").strip().lower()
    if show and show not in SHOWN_STATUSES:
        raise unknown("list", show, SHOWN_STATUSES)
    found = found.filter(status__in=SHOWN_STATUSES[show]) if show else found.exclude(status=Status.QUEUED)
    bot_ids = [pk for key in ("bot", "against") if (pk := number_in(request, key))]
    for bot_id in bot_ids:
        found = found.played_by(bot_id)
    page = listings.page_of(found, number_in(request, "before"), number_in(request, "after"))
    seated = {seat.bot_id: seat.name for match in page.matches[:1] for seat in match.seats.all()}
    context = {
        "page": page,
        "games": all_games().values(),
        "game": game,
        "show": show,
        "names": [seated.get(bot_id, f"bot {bot_id}") for bot_id in bot_ids],
    }
    return render(request, "features/watching/pages/matches.html", context)


def _chosen_game(request: Request, event: Event | None) -> Game:
    if name := request.GET.get("game"):
        return get_game(name)
    games = all_games()
    if event and event.game in games:
        return games[event.game]
    return max(games.values(), key=lambda game: bool(game.table_regulars))


def _roster_context(game: Game, event: Event | None) -> dict[str, Any]:
    bots = list(tables.roster(game, event))
    remote = [bot for bot in bots if bot.is_remote]
    ready = [bot for bot in remote if bot.online and not bot.working]
    house = [bot for bot in bots if bot.kind == Kind.HOUSE and bot.strategy in game.house_bots]
    return {
        "game": game,
        "remote": sorted(remote, key=lambda bot: not bot.online),
        "ready": ready,
        "house": [(bot, game.house_bots[bot.strategy].about()) for bot in house],
        "first_choices": [bot.player for bot in [*ready, *reversed(house)][:2]],
    }


def _paces(game: Game, current: float | None = None) -> list[tuple[float, str]]:
    paces = {game.pace * multiple: name for name, multiple in PACES.items()}
    if current:
        paces.setdefault(current, "As started")
    return sorted(paces.items())
