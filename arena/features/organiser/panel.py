"""The admin panel's own pages."""

import json
from collections.abc import Mapping, Sequence

from django.http import HttpResponse
from django.shortcuts import render

from arena.base.web.request import Request
from arena.core.bots import policy
from arena.core.bots.models import Bot, Kind
from arena.core.events.address import advertised_host
from arena.core.events.models import Event, Room, find_event
from arena.core.events.presets import for_language_models
from arena.core.tournaments.models import Stage, Tournament
from arena.features.organiser import room_check
from arena.features.organiser.moderation import awaiting_approval
from arena.features.organiser.next_step import next_step
from arena.features.organiser.operations import belonged_to, has_been_played, holds_records
from games.contract import Game
from games.registry import all_games
from games.settings import Setting

ON_THE_HOME_PAGE = 8


def home(request: Request) -> HttpResponse:
    """The steps of an event, ticked off as they are done."""
    room, found = Room.get(), room_check.report(request)
    joined = list(policy.roster(room.event).exclude(kind=Kind.HOUSE))
    tournaments = Tournament.objects.filter(event=room.event)
    awaiting = awaiting_approval().order_by("pk")
    checks = [check for check in found["checks"] if check["host"] == advertised_host(request)]
    context = {
        "next": next_step(room.event, joined=len(joined), awaiting=len(awaiting), checked=bool(checks)),
        "room": room,
        "event": room.event,
        "warning": found["warning"],
        "checks": checks,
        "joined": len(joined),
        "online": sum(bot.online for bot in joined),
        "awaiting": awaiting,
        "tournaments": tournaments.order_by("-pk")[:ON_THE_HOME_PAGE],
        "played": tournaments.filter(status=Stage.FINISHED).exists(),
    }
    return render(request, "features/organiser/home.html", context)


def events(request: Request) -> HttpResponse:
    listed = Event.objects.filter(is_demo=False).order_by("-pk")
    rows = [(event, Bot.objects.filter(belonged_to(event)).count(), holds_records(event)) for event in listed]
    return render(request, "features/organiser/events.html", {"events": rows, "current": Room.get().event})


def event_form(request: Request, event_id: int | None = None) -> HttpResponse:
    event = None if event_id is None else find_event(event_id)
    slug = event.game if event else next(iter(all_games()))
    game_is_fixed = bool(event and has_been_played(event))
    context = {
        "event": event,
        "current": Room.get().event,
        "slug": slug,
        "games": [
            (game, settings, json.dumps(game.read_settings({})), json.dumps(for_language_models(game)))
            for game, settings in game_choices(slug, event.settings if event else {})
            if game.slug == slug or not game_is_fixed
        ],
        "game_is_fixed": game_is_fixed,
    }
    return render(request, "features/organiser/event_form.html", context)


def check_room(request: Request) -> HttpResponse:
    context = room_check.report(request) | {"host": advertised_host(request), "room": Room.get()}
    return render(request, "features/organiser/room.html", context)


def game_choices(slug: str, chosen: Mapping[str, object]) -> list[tuple[Game, list[tuple[Setting, object]]]]:
    """Every game with its settings, for a form. `chosen` holds the values for the game `slug`."""
    return [(it, with_values(it.settings, chosen if it.slug == slug else {})) for it in all_games().values()]


def with_values(settings: Sequence[Setting], chosen: Mapping[str, object]) -> list[tuple[Setting, object]]:
    return [(setting, chosen.get(setting.name, setting.default)) for setting in settings]
