"""The lists of matches. None counts rows or pages by offset, so they stay quick however many are stored."""

from datetime import timedelta
from typing import NamedTuple

from django.db.models import Q, QuerySet
from django.utils import timezone

from arena.core.events.models import Event
from arena.core.matches.models import OPEN, Match, Purpose, Status

PAGE_LENGTH = 25
ON_THE_FRONT_PAGE = 6
LEFT_AFTER = timedelta(minutes=2)


class Page(NamedTuple):
    matches: list[Match]
    newer_than: int | None
    older_than: int | None


def page_of(matches: QuerySet[Match], before: int | None, after: int | None) -> Page:
    """Newest first: the matches just before one id, or just after one. Abandoned tables are left out."""
    idle = Q(status=Status.PAUSED, stepped_at__lt=timezone.now() - LEFT_AFTER)
    matches = matches.filter(~idle | Q(purpose=Purpose.DEBUG))
    if after is not None:
        nearest = matches.filter(pk__gt=after).order_by("pk")
    else:
        nearest = (matches.filter(pk__lt=before) if before else matches).order_by("-pk")
    found = list(nearest.prefetch_related("seats")[: PAGE_LENGTH + 1])
    more = len(found) > PAGE_LENGTH
    shown = sorted(found[:PAGE_LENGTH], key=lambda match: -match.pk)
    newer, older = (more, True) if after is not None else (bool(before), more)
    return Page(shown, shown[0].pk if shown and newer else None, shown[-1].pk if shown and older else None)


def front_page_matches(event: Event | None) -> list[Match]:
    """Those in play, then tables that somebody is still at, then the latest results."""
    matches = Match.objects.filter(event=event).order_by("-pk").prefetch_related("seats")
    # As subqueries, or SQLite would go through all of an event's matches to find the few that are open.
    found = list(matches.filter(pk__in=Match.objects.filter(status=Status.RUNNING))[:ON_THE_FRONT_PAGE])
    attended = Match.objects.filter(status=Status.PAUSED, stepped_at__gt=timezone.now() - LEFT_AFTER)
    found += matches.filter(pk__in=attended)[: (ON_THE_FRONT_PAGE - len(found) + 1) // 2]
    # Asked for by status, SQLite would sort every finished match by way of the queue's index.
    finished = matches.exclude(status__in=[*OPEN, Status.VOID])
    return [*found, *finished[: ON_THE_FRONT_PAGE - len(found)]]
