"""Reads a tournament from the database in the terms that formats use."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from arena.base.database import find
from arena.base.names import tell_apart
from arena.core.matches.models import Seat, Status
from arena.core.tournaments import models
from arena.core.tournaments.models import Tournament
from games.competition.formats.contract import Format
from games.competition.formats.fixtures import Entrant, Fixture, Placing
from games.registry import get_game


class ScheduledMatch(NamedTuple):
    """A fixture and the match that fills it. A bye has none, and counts as finished."""

    fixture: Fixture
    match_id: int | None
    status: str
    sealed: bool


def find_tournament(tournament_id: int) -> Tournament:
    return find(Tournament.objects.filter(pk=tournament_id), f"There is no tournament {tournament_id}.")


def entrants_of(tournament: Tournament) -> list[models.Entrant]:
    """By number, so entrant N is at N - 1. Their names differ, even after a bot has been renamed."""
    entrants = list(tournament.entrants.select_related("bot"))
    for entrant, name in zip(entrants, tell_apart(it.name for it in entrants), strict=True):
        entrant.name = name
    return entrants


def format_of(tournament: Tournament, entrants: Sequence[models.Entrant] | None = None) -> Format:
    entrants = entrants_of(tournament) if entrants is None else entrants
    field = [Entrant(it.number, it.withdrawal, not it.unready, it.retired) for it in entrants]
    return tournament.format_class(
        get_game(tournament.game), tournament.options, field, tournament.seed, tournament.rulings
    )


def schedule_of(tournament: Tournament, **filters: object) -> list[ScheduledMatch]:
    """Oldest first."""
    fixtures = tournament.fixtures.filter(**filters)
    columns = ("key", "round", "numbers", "match", "match__status", "match__sealed")
    rows = list(fixtures.order_by("pk").values_list(*columns))
    # Read after the statuses: a match that ends in between is then still open, and not finished without a result.
    seats = Seat.unfiltered.filter(match__in=fixtures.values("match"))
    placings = defaultdict(list)
    for match_id, rank, score, forfeited in seats.values_list("match", "rank", "score", "forfeited"):
        placings[match_id].append(Placing(rank, score, forfeited))
    schedule = []
    for key, number, entrants, match_id, status, sealed in rows:
        result = tuple(placings[match_id]) if status == Status.FINISHED else ()
        fixture = Fixture(key, number, tuple(entrants), result or None)
        schedule.append(ScheduledMatch(fixture, match_id, status or Status.FINISHED, bool(sealed)))
    return schedule


def history_of(schedule: Sequence[ScheduledMatch]) -> list[Fixture]:
    return [scheduled.fixture for scheduled in schedule]
