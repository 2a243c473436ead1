from collections.abc import Iterable
from functools import cache
from typing import Any

from django import template

from arena.core.matches.models import Match, Status
from arena.core.tournaments.history import format_of
from arena.core.tournaments.models import Fixture
from games.competition.formats.elimination import Elimination
from games.competition.formats.fixtures import Fixture as Pairing
from games.registry import all_games

register = template.Library()

STATUS_WORDS = {Status.QUEUED: "Waiting", Status.RUNNING: "Live"}


@register.simple_tag
def summary_of(match: Match, stages: dict[int | None, str]) -> dict[str, Any]:
    """A match in a line: its two players, or the two that lead it. Prefetch `seats`."""
    game = all_games().get(match.game)
    seats = list(match.seats.all())
    first = [seat for seat in seats if seat.rank == 1]
    is_drawn = match.status == Status.FINISHED and len(first) > 1
    return {
        "title": game.title if game else match.game,
        "stage": stages.get(match.pk, ""),
        "round_name": game.round_name if game else "round",
        "seats": seats if len(seats) == 2 else sorted(seats, key=lambda seat: seat.rank)[:2],
        "others": len(seats) - 2,
        "winner": first[0] if match.status == Status.FINISHED and len(first) == 1 else None,
        "tone": "draw" if is_drawn else match.status,
        "status": "Draw" if is_drawn else STATUS_WORDS.get(Status(match.status), match.get_status_display()),
    }


@register.simple_tag
def stages_of(matches: Iterable[Match]) -> dict[int | None, str]:
    """Titles such as "Semi-final", by the id of each match that is in a knockout."""
    format_for = cache(format_of)
    return {
        it.match_id: format_for(it.tournament).round_title(Pairing(it.key, it.round, ()))
        for it in Fixture.objects.filter(match__in=matches).select_related("tournament")
        if issubclass(it.tournament.format_class, Elimination) and it.tournament.game in all_games()
    }
