"""The freeze before a finale, and the reveal.

It seals the event's rated matches that have not ended, and `create_matches` seals those made later. What was
public before stays so. Nothing outside the admin panel reads a sealed match.
"""

from django.db import transaction
from django.db.models import F
from django.utils import timezone

from arena.base.actors import Actor
from arena.base.bus import feeds
from arena.base.database import exclusive
from arena.core.events.models import Event, find_event
from arena.core.matches.lifecycle import announce, void_matches
from arena.core.matches.models import Status
from arena.core.tournaments.models import BEFORE_START
from arena.features.organiser.operations import tell_the_room


def freeze(actor: Actor, event_id: int) -> Event:
    actor.require_organiser("freeze the standings")
    with exclusive():
        event = find_event(event_id)
        event.frozen_at = event.frozen_at or timezone.now()
        event.matches.open().filter(rated=True).update(sealed=True)
        # When they had to wait for a bot would tell who is still playing.
        borrowing = event.matches.open().filter(time_limited=True)
        void_matches(borrowing, "Other people's bots are out of reach while the standings are frozen.")
        _save(event)
    return event


def reveal(actor: Actor, event_id: int) -> Event:
    actor.require_organiser("reveal the standings")
    with exclusive():
        event = find_event(event_id)
        event.frozen_at = None
        event.matches.filter(sealed=True).update(sealed=False)
        _save(event)
    return event


def _save(event: Event) -> None:
    event.save(update_fields=["frozen_at"])
    playing = list(event.matches.filter(status=Status.RUNNING).values_list("pk", flat=True))
    started = event.tournaments.exclude(status__in=BEFORE_START)
    # Views of a tournament are kept by its revision.
    started.update(revision=F("revision") + 1)
    topics = [f"tournament:{pk}" for pk in started.values_list("pk", flat=True)]
    transaction.on_commit(lambda: announce(playing))
    transaction.on_commit(lambda: feeds.changed(*topics))
    tell_the_room()
