"""Bots in the admin panel. None can be deleted, since its opponents' results rest on it."""

from typing import Any

from django.contrib import admin
from django.db.models import Q, QuerySet
from django.http import HttpRequest, HttpResponse
from django.template.loader import render_to_string
from django.utils.html import format_html

from arena.base.web.request import number_in
from arena.core.bots import policy
from arena.core.bots.models import Bot, Kind
from arena.core.events.models import Room, chosen_event
from arena.features.organiser.admin.lists import EventFilter, GameFilter, ListOnly
from arena.features.organiser.operations import bots_of
from games.registry import all_games

ALL_EVENTS = "all"
STATES = {
    "awaiting": ("Awaiting approval", policy.AWAITING_APPROVAL),
    "online": ("Online", Q(online=True)),
    "offline": ("Offline", Q(online=False)),
    "hidden": ("Hidden", policy.HIDDEN),
    "banned": ("Banned", policy.BANNED),
    "retired": ("Retired", policy.RETIRED),
}


class StateFilter(admin.SimpleListFilter):
    title = parameter_name = "state"

    def lookups(self, request: HttpRequest, model_admin: object) -> list[tuple[str, str]]:
        return [(key, title) for key, (title, _) in STATES.items()]

    def queryset(self, request: HttpRequest, queryset: QuerySet[Bot]) -> QuerySet[Bot]:
        state = STATES.get(self.value() or "")
        return queryset.filter(state[1]) if state else queryset


class BotEventFilter(EventFilter):
    """It starts on the current event."""

    def lookups(self, request: HttpRequest, model_admin: object) -> list[tuple[str, str]]:
        return [*super().lookups(request, model_admin), (ALL_EVENTS, "All events")]

    def value(self) -> str:
        return super().value() or str(Room.get().event_id or 0)

    def choices(self, changelist: Any) -> Any:
        return list(super().choices(changelist))[1:]

    def queryset(self, request: HttpRequest, queryset: QuerySet[Bot]) -> QuerySet[Bot]:
        if self.value() == ALL_EVENTS:
            return queryset
        return queryset & bots_of(chosen_event(number_in(request, "event")))


@admin.register(Bot)
class BotAdmin(ListOnly):
    list_display = ("player", "game", "address", "state", "controls")
    list_filter = (BotEventFilter, StateFilter, GameFilter)
    search_fields = ("name", "url", "owner_ip")

    def get_queryset(self, request: HttpRequest) -> QuerySet[Bot]:
        return Bot.objects.exclude(kind=Kind.HOUSE)

    def changelist_view(self, request: HttpRequest, extra_context: object = None) -> HttpResponse:
        return super().changelist_view(request, {"games": all_games().values()})

    @admin.display(description="Bot", ordering="name")
    def player(self, bot: Bot) -> str:
        link = '<a class="player" href="/bots/{0}"><bot-emblem name="{1}"></bot-emblem>{1}</a>'
        return format_html(link, bot.pk, bot.name)

    def address(self, bot: Bot) -> str:
        return bot.url or f"connects out {bot.owner_ip and f'from {bot.owner_ip}'}"

    def state(self, bot: Bot) -> str:
        return render_to_string("features/organiser/bot_state.html", {"bot": bot})

    @admin.display(description="Change")
    def controls(self, bot: Bot) -> str:
        return render_to_string("features/organiser/bot_controls.html", {"bot": bot, "with_token": True})
