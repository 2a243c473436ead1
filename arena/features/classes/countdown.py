"""What happens when an event's countdown ends: entries and renames close, and a tournament starts."""

from typing import Any

from django.db import transaction
from django.utils import timezone

from arena.base.actors import OPERATOR, Actor
from arena.base.database import exclusive
from arena.base.errors import Conflict
from arena.core.events.models import Event, find_event
from arena.core.tournaments import entries, operations
from arena.core.tournaments.history import find_tournament
from arena.core.tournaments.models import BEFORE_START, Tournament
from arena.core.tournaments.scheduling import save
from arena.features.classes.models import PlannedStart
from arena.features.organiser.operations import edit_event
from games.errors import Refusal


def plan(
    actor: Actor,
    event_id: int,
    *,
    minutes: float | None,
    closes_entries: bool,
    tournament_id: int | None,
    enter_everyone: bool,
) -> Event:
    """Replaces what was planned. Without `minutes`, a countdown that is running goes on."""
    actor.require_organiser("plan the end of the countdown")
    with exclusive():
        event = edit_event(actor, event_id, {} if minutes is None else {"minutes": minutes})
        newly_closes = closes_entries and not event.closes_entries
        if (tournament_id or newly_closes) and not event.seconds_left:
            raise Conflict("No countdown is running. Give its minutes.")
        event.closes_entries = closes_entries
        event.save()
        PlannedStart.objects.filter(event=event).delete()
        if tournament_id:
            tournament = find_tournament(tournament_id)
            if tournament.event != event or tournament.status not in BEFORE_START:
                raise Conflict(f"{tournament.name} has started already, or belongs to another event.")
            PlannedStart.objects.create(event=event, tournament=tournament, enter_everyone=enter_everyone)
    return find_event(event_id)


def on_tick(**_: Any) -> None:
    due = PlannedStart.objects.filter(event__ends_at__lte=timezone.now())
    if due.exists():
        with exclusive():
            for planned in due.select_related("tournament"):
                planned.delete()
                if planned.tournament.status in BEFORE_START:
                    _start(planned.tournament, planned.enter_everyone)


def _start(tournament: Tournament, enter_everyone: bool) -> None:
    try:
        with transaction.atomic():
            if enter_everyone and (others := entries.others_online(tournament)):
                entries.add_entrants(OPERATOR, tournament.pk, [bot.player for bot in others])
            operations.start(OPERATOR, tournament.pk)
    except Refusal as refusal:
        tournament.note = f"It did not start when the countdown ended. {refusal}"[:200]
        save(tournament)
