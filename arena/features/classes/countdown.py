"""What happens when an event's countdown ends: entries and renames close, and a tournament starts."""

from collections.abc import Mapping
from typing import Any

from django.db import transaction
from django.utils import timezone

from arena.base.actors import OPERATOR, Actor
from arena.base.errors import Conflict
from arena.core.events.models import Event, Room
from arena.core.tournaments import entries, operations
from arena.core.tournaments.history import find_tournament
from arena.core.tournaments.models import BEFORE_START, Tournament
from arena.core.tournaments.scheduling import save
from arena.features.organiser.operations import edit_event, organising
from games.errors import Refusal


def plan(actor: Actor, event_id: int, planned: Mapping[str, Any]) -> Event:
    """Replaces what was planned. If `minutes` is `None`, a countdown that is running goes on."""
    with organising(actor, "plan the end of the countdown"):
        event = edit_event(actor, event_id, {} if planned["minutes"] is None else planned)
        newly_closes = planned["closes_entries"] and not event.closes_entries
        if (planned["tournament"] or newly_closes) and not event.seconds_left:
            raise Conflict("No countdown is running. Give its minutes.")
        event.closes_entries, event.enters_everyone = planned["closes_entries"], planned["enter_everyone"]
        event.starts = find_tournament(planned["tournament"]) if planned["tournament"] else None
        if event.starts and (event.starts.event != event or event.starts.status not in BEFORE_START):
            raise Conflict(f"{event.starts} has started already, or belongs to another event.")
        event.save()
    return event


def on_tick(**_: Any) -> None:
    due = Event.objects.filter(ends_at__lte=timezone.now(), starts__isnull=False)
    if due.exists():
        with organising(OPERATOR, "start the tournament"):
            for event in due.select_related("starts"):
                Event.objects.filter(pk=event.pk).update(starts=None)
                if event.starts and event.starts.status in BEFORE_START and event == Room.get().event:
                    _start(event.starts, event.enters_everyone)


def _start(tournament: Tournament, enter_everyone: bool) -> None:
    try:
        with transaction.atomic():
            if enter_everyone and (others := entries.others_online(tournament)):
                entries.add_entrants(OPERATOR, tournament.pk, [bot.player for bot in others])
            operations.start(OPERATOR, tournament.pk)
    except Refusal as refusal:
        tournament.note = f"It did not start when the countdown ended. {refusal}"[:200]
        save(tournament)
