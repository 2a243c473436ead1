"""Matches in the admin panel, sealed ones too. A result can be voided, but never edited or deleted."""

from django.contrib import admin
from django.contrib.humanize.templatetags.humanize import naturaltime
from django.db.models import Exists, OuterRef, QuerySet
from django.http import HttpRequest
from django.utils.html import format_html, format_html_join

from arena.base.web.request import MOST_DIGITS
from arena.core.bots.models import Bot
from arena.core.matches.models import Match, Seat, Status
from arena.core.tournaments.models import Fixture
from arena.features.organiser.admin.lists import EventFilter, GameFilter, ListOnly

SEATS_SHOWN = 3
VOID_BUTTON = (
    '<button type="button" class="small danger" '
    'data-call="POST /api/matches/{}/void" data-confirm="{}">{}</button>'
)


@admin.register(Match)
class MatchAdmin(ListOnly):
    list_display = ("number", "game", "players", "state", "when", "controls")
    list_filter = ("status", GameFilter, EventFilter, "rated")
    sortable_by = ()
    search_fields = ("pk",)
    search_help_text = "A match's number, or a bot's name"

    def get_queryset(self, request: HttpRequest) -> QuerySet[Match]:
        in_tournament = Exists(Fixture.objects.filter(match=OuterRef("pk")))
        return Match.with_sealed.annotate(in_tournament=in_tournament).prefetch_related("seats")

    def get_search_results(
        self, request: HttpRequest, queryset: QuerySet[Match], search_term: str
    ) -> tuple[QuerySet[Match], bool]:
        typed = search_term.strip().removeprefix("#")
        if typed.isdecimal() and len(typed) <= MOST_DIGITS:
            return queryset.filter(pk=int(typed)), False
        seats = Seat.with_sealed.filter(bot__in=Bot.objects.filter(name__icontains=typed))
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

    def when(self, match: Match) -> str:
        return naturaltime(match.ended_at or match.created_at)

    @admin.display(description="Change")
    def controls(self, match: Match) -> str:
        if match.in_tournament:  # type: ignore[attr-defined]
            question = f"Void match {match.pk} and all that depended on it, and play them again?"
            return format_html(VOID_BUTTON, match.pk, question, "Void and replay")
        if match.status == Status.VOID:
            return ""
        return format_html(VOID_BUTTON, match.pk, f"Void match {match.pk}? This cannot be undone.", "Void")
