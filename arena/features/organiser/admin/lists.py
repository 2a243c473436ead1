"""What the admin panel's lists share."""

from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest
from django.template.loader import render_to_string
from django.urls import URLPattern

from arena.base.web.request import number_in
from arena.core.events.models import Event, chosen_event
from games.registry import all_games


def time_column(field: str, title: str) -> Any:
    """A column that admin.js shows by the organiser's own clock, with its zone."""

    @admin.display(description=title, ordering=field)
    def when(row: object) -> str:
        return render_to_string("features/organiser/time.html", {"moment": getattr(row, field)})

    return when


class ListOnly(admin.ModelAdmin):  # type: ignore[type-arg]
    """A list with no form to add, edit or delete by. Its buttons call operations, which keep results whole."""

    list_display_links = None
    empty_value_display = ""
    list_per_page = 50
    list_max_show_all = 0
    show_full_result_count = False
    show_facets = admin.ShowFacets.NEVER
    ordering = ("-pk",)

    def get_urls(self) -> list[URLPattern]:
        return [url for url in super().get_urls() if url.name and url.name.endswith("_changelist")]

    def has_view_permission(self, request: HttpRequest, obj: object = None) -> bool:
        return request.user.is_staff

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: object = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: object = None) -> bool:
        return False


class GameFilter(admin.SimpleListFilter):
    """Django's own would read every row to learn the choices."""

    title = parameter_name = "game"

    def lookups(self, request: HttpRequest, model_admin: object) -> list[tuple[str, str]]:
        return [(slug, game.title) for slug, game in all_games().items()]

    def queryset(self, request: HttpRequest, queryset: QuerySet[Any]) -> QuerySet[Any]:
        return queryset.filter(game=self.value()) if self.value() else queryset


class EventFilter(admin.SimpleListFilter):
    title = parameter_name = "event"

    def lookups(self, request: HttpRequest, model_admin: object) -> list[tuple[str, str]]:
        events = Event.objects.filter(is_demo=False).order_by("-pk")
        return [*((str(event.pk), event.name) for event in events), ("0", "Outside events")]

    def queryset(self, request: HttpRequest, queryset: QuerySet[Any]) -> QuerySet[Any]:
        return queryset.filter(event=chosen_event(number_in(request, "event"))) if self.value() else queryset
