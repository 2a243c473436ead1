"""Tournaments in the admin panel. No field is edited directly: every change is an operation."""

from collections.abc import Callable
from typing import Any

from django.contrib import admin, messages
from django.db.models import OuterRef, QuerySet, Subquery
from django.http import HttpRequest
from django.urls import URLPattern, path
from django.utils.html import format_html

from arena.base.actors import Actor
from arena.base.web.request import Request
from arena.core.tournaments import operations
from arena.core.tournaments.models import Entrant, Tournament
from arena.features.organiser import tournament_control
from games.errors import Refusal


def _action(title: str, operation: Callable[[Actor, int], object]) -> Any:
    def act(_: object, request: Request, chosen: QuerySet[Tournament]) -> None:
        for tournament in chosen:
            try:
                operation(request.actor, tournament.pk)
                messages.success(request, f"{title} {tournament.name}: done.")
            except Refusal as refusal:
                messages.error(request, f"{tournament.name}: {refusal}")

    act.__name__ = title.lower()
    return admin.action(description=f"{title} the selected tournaments")(act)


@admin.register(Tournament)
class TournamentAdmin(admin.ModelAdmin):  # type: ignore[type-arg]
    list_display = (
        "name",
        "game_title",
        "format_title",
        "entrant_count",
        "status",
        "standings",
        "created_at",
    )
    list_filter = ("status", "event")
    list_per_page = 20
    show_full_result_count = False
    search_fields = ("name",)
    ordering = ("-pk",)
    actions = [
        _action("Start", operations.start),
        _action("Pause", operations.pause),
        _action("Resume", operations.resume),
        _action("Clone", operations.clone),
    ]

    def get_urls(self) -> list[URLPattern]:
        guarded = self.admin_site.admin_view
        return [
            path("", guarded(self.changelist_view), name="tournaments_tournament_changelist"),
            path("add/", guarded(tournament_control.plan_page), name="tournaments_tournament_add"),
            path(
                "<int:tournament_id>/change/",
                guarded(tournament_control.control_page),
                name="tournaments_tournament_change",
            ),
            path("<int:tournament_id>/plan/", guarded(tournament_control.plan_page)),
        ]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Tournament]:
        # A subquery, so that only the page's own rows are counted.
        last_seed = Entrant.objects.filter(tournament=OuterRef("pk")).order_by("-number").values("number")[:1]
        return Tournament.objects.listed().annotate(entered=Subquery(last_seed))

    def has_module_permission(self, request: HttpRequest) -> bool:
        return request.user.is_staff

    def has_add_permission(self, request: HttpRequest) -> bool:
        return request.user.is_staff

    def has_change_permission(self, request: HttpRequest, obj: Tournament | None = None) -> bool:
        return request.user.is_staff

    def has_delete_permission(self, request: HttpRequest, obj: Tournament | None = None) -> bool:
        return False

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
