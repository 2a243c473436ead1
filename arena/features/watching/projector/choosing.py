"""What the projector shows. It goes by what anyone may see, so its choices give no sealed result away."""

from datetime import timedelta
from typing import Any

from django.utils import timezone

from arena.core.events.models import Event
from arena.core.matches.models import Match, Status
from arena.core.tournaments.models import UNDER_WAY, Stage, Tournament
from arena.features.watching.tournaments.diagrams import TournamentView

PODIUM_TIME = timedelta(minutes=10)
"""How long a podium outranks a ladder that is still running."""
TOURNAMENTS_CONSIDERED = 20
MATCHES_CONSIDERED = 40
MATCHES_OFFERED = 8


def tournament_on_show(event: Event | None) -> Tournament | None:
    """One under way; else one about to start; else a fresh podium; else a ladder; else the last podium."""
    now = timezone.now()

    def importance(tournament: Tournament) -> tuple[int, float]:
        stage = tournament.shown_status
        if stage == Stage.FINISHED and tournament.ended_at:
            return 2 if now - tournament.ended_at < PODIUM_TIME else 0, tournament.ended_at.timestamp()
        if tournament.format_class.is_practice:
            return 1, tournament.pk
        return 4 if stage in UNDER_WAY else 3, tournament.pk

    held = Tournament.objects.filter(event=event).exclude(status__in=[Stage.DRAFT, Stage.CANCELLED])
    return max(held.order_by("-pk")[:TOURNAMENTS_CONSIDERED], key=importance, default=None)


def matches_to_show(view: TournamentView) -> list[dict[str, Any]]:
    """The matches worth showing, best first: those live at a watchable pace, then the leaders' latest."""
    ranks = {row.entrant.number: row.standing.rank for row in view.rows}
    finished = [it for it in view.schedule if it.status == Status.FINISHED and it.match_id][
        -MATCHES_CONSIDERED:
    ]
    live = view.playing if view.tournament.pace or not finished else []
    in_rounds = view.is_knockout or view.format.plays_in_rounds
    return [
        {"id": scheduled.match_id, "live": schedule is live}
        for schedule in (live, finished)
        for scheduled in sorted(
            schedule,
            key=lambda it: (
                -it.fixture.round * in_rounds,
                sum(ranks[number] for number in it.fixture.entrants),
            ),
        )
    ][:MATCHES_OFFERED]


def casual_matches_to_show(event: Event | None) -> list[dict[str, Any]]:
    """What the room is playing, while no tournament is."""
    recent = Match.objects.filter(event=event, debug=False).order_by("-pk")
    found = list(recent.values_list("pk", "status", "pace")[:MATCHES_CONSIDERED])
    live = [{"id": pk, "live": True} for pk, status, pace in found if status == Status.RUNNING and pace]
    ended = [{"id": pk, "live": False} for pk, status, _ in found if status == Status.FINISHED]
    return [*live, *ended][:MATCHES_OFFERED]
