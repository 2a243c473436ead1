"""Tournaments in the admin panel. No field is edited directly: every change is an operation."""

from typing import Any

from django.contrib import admin
from django.db.models import OuterRef, QuerySet, Subquery
from django.http import HttpRequest
from django.urls import URLPattern, path
from django.utils.html import format_html

from arena.core.tournaments.models import Entrant, Tournament
from arena.features.organiser.admin.lists import EventFilter, ListOnly, time_column
from arena.features.organiser.tournament_pages import control_page, plan_page


@admin.register(Tournament)
class TournamentAdmin(ListOnly):
    list_display = (
        "name",
        "game_title",
        "format_title",
        "entrant_count",
        "status",
        "standings",
        time_column("created_at", "Created"),
    )
    list_display_links = ("name",)  # type: ignore[assignment]
    list_filter = ("status", EventFilter)
    search_fields = ("name",)

    def get_urls(self) -> list[URLPattern]:
        guarded = self.admin_site.admin_view
        return [
            *super().get_urls(),
            path("add/", guarded(plan_page), name="tournaments_tournament_add"),
            path("<int:tournament_id>/change/", guarded(control_page), name="tournaments_tournament_change"),
            path("<int:tournament_id>/plan/", guarded(plan_page), name="tournaments_tournament_plan"),
        ]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Tournament]:
        # A subquery, so that only the page's own rows are counted.
        last_seed = Entrant.objects.filter(tournament=OuterRef("pk")).order_by("-number").values("number")[:1]
        return Tournament.objects.listed().annotate(entered=Subquery(last_seed))

    def has_add_permission(self, request: HttpRequest) -> bool:
        return request.user.is_staff

    @admin.display(description="Game", ordering="game")
    def game_title(self, tournament: Tournament) -> str:
        return tournament.game_title

    @admin.display(description="Format", ordering="format")
    def format_title(self, tournament: Tournament) -> str:
        return tournament.format_title

    @admin.display(description="Entrants", ordering="entered")
    def entrant_count(self, tournament: Any) -> int:
        return int(tournament.entered or 0)

    def standings(self, tournament: Tournament) -> str:
        return format_html('<a href="{}">Live standings</a>', tournament.get_absolute_url())
