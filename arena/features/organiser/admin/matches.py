"""Matches in the admin panel, sealed ones too. A result can be voided, but never edited or deleted."""

from django.contrib import admin
from django.db.models import Exists, OuterRef, QuerySet, Subquery
from django.db.models.functions import Coalesce
from django.http import HttpRequest
from django.template.loader import render_to_string
from django.utils.html import format_html, format_html_join

from arena.base.web.request import MOST_DIGITS
from arena.core.bots.models import Bot
from arena.core.matches.models import Match, Seat
from arena.core.tournaments.models import CORRECTABLE, Fixture
from arena.features.organiser.admin.lists import EventFilter, GameFilter, ListOnly, time_column

SEATS_SHOWN = 3


@admin.register(Match)
class MatchAdmin(ListOnly):
    list_display = ("number", "game", "players", "state", time_column("when", "When"), "controls")
    list_filter = ("status", GameFilter, EventFilter, "rated")
    sortable_by = ()
    search_fields = ("pk",)
    search_help_text = "A match's number, or a bot's name"

    def get_queryset(self, request: HttpRequest) -> QuerySet[Match]:
        fixture = Fixture.objects.filter(match=OuterRef("pk"))
        return Match.unfiltered.prefetch_related("seats").annotate(
            tournament=Subquery(fixture.values("tournament")),
            correctable=Exists(fixture.filter(tournament__status__in=CORRECTABLE)),
            when=Coalesce("ended_at", "created_at"),
        )

    def get_search_results(
        self, request: HttpRequest, queryset: QuerySet[Match], search_term: str
    ) -> tuple[QuerySet[Match], bool]:
        typed = search_term.strip().removeprefix("#")
        if typed.isdecimal() and len(typed) <= MOST_DIGITS:
            return queryset.filter(pk=int(typed)), False
        seats = Seat.unfiltered.filter(bot__in=Bot.objects.filter(name__icontains=typed))
        return queryset.filter(pk__in=seats.values("match")) if typed else queryset, False

    @admin.display(description="Match")
    def number(self, match: Match) -> str:
        if match.sealed:
            return f"#{match.pk}"
        return format_html('<a href="{}">#{}</a>', match.get_absolute_url(), match.pk)

    def players(self, match: Match) -> str:
        seats = sorted(match.seats.all(), key=lambda seat: seat.rank)
        shown = format_html_join(" · ", "<b>{}</b> ({})", ((it.name, it.score) for it in seats[:SEATS_SHOWN]))
        more = len(seats) - SEATS_SHOWN
        return format_html("{} and {} more", shown, more) if more > 0 else shown

    def state(self, match: Match) -> str:
        badges = [(match.status, match.get_status_display())]
        badges += [("info", "Rated")] * match.rated + [("warn", "Frozen")] * match.sealed
        shown = format_html_join(" ", '<span class="badge {}">{}</span>', badges)
        return format_html('{} <span class="small muted">{}</span>', shown, match.note)

    @admin.display(description="Change")
    def controls(self, match: Match) -> str:
        return render_to_string("features/organiser/match_controls.html", {"match": match})
