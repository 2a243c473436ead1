"""Which tournament the wall follows."""

from datetime import timedelta

from django.utils import timezone

from arena.core.events.models import Event
from arena.core.tournaments.models import BEFORE_START, UNDER_WAY, Stage, Tournament
from arena.features.watching.projector.models import Progress
from arena.features.watching.projector.story import PODIUM

PODIUM_TIME = timedelta(minutes=10)
"""How long a result is news. After that a running ladder comes first, and a story that no wall shows is dropped."""
LAST_CALL = timedelta(minutes=2)
"""A sign-up or ready check that ends this soon interrupts anything but a podium."""
TOURNAMENTS_CONSIDERED = 20


def subject_of(tournament: Tournament) -> str:
    return f"tournament:{tournament.pk}"


def tournament_on_show(event: Event | None) -> Tournament | None:
    """First to last: a podium on show, a last call, a story half told, play, a sign-up, a result, a ladder."""
    now = timezone.now()
    held = Tournament.objects.filter(event=event).exclude(status__in=[Stage.DRAFT, Stage.CANCELLED])
    candidates = list(held.order_by("-pk")[:TOURNAMENTS_CONSIDERED])
    stories = Progress.objects.in_bulk(map(subject_of, candidates), field_name="subject")

    def importance(tournament: Tournament) -> tuple[int, float]:
        stage, told = tournament.shown_status, stories.get(subject_of(tournament))
        if stage in BEFORE_START:
            is_last_call = tournament.closes_at and tournament.closes_at - now < LAST_CALL
            return 7 if is_last_call else 4, tournament.pk
        if tournament.format_class.is_practice:
            # Practice that has ended never takes the podium from a real tournament.
            return 2 if stage in UNDER_WAY else 0, tournament.pk
        if stage in UNDER_WAY or not tournament.ended_at:
            return 5, tournament.pk
        if told and _is_half_told(told):
            return 8 if tuple(told.position) == PODIUM else 6, -tournament.pk
        crowned_at = (told and told.podium_at) or tournament.ended_at
        return 3 if now - crowned_at < PODIUM_TIME else 1, tournament.ended_at.timestamp()

    return max(candidates, key=importance, default=None)


def _is_half_told(told: Progress) -> bool:
    return not told.podium_at and timezone.now() - told.watched_at < PODIUM_TIME
