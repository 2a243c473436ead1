"""The freeze before a finale, and the reveal.

It seals the event's rated matches that have not ended, and `create_matches` seals those made later. What was
public before stays so. `Match.objects` leaves sealed matches out, so no page shows one by accident.
"""

from django.db.models import F
from django.utils import timezone

from arena.base.actors import Actor
from arena.base.bus import feeds
from arena.base.bus.feeds import Topic
from arena.core.events.models import Event, find_event
from arena.core.matches.lifecycle import announce, void_matches
from arena.core.matches.models import TERMS, Match, Status
from arena.core.tournaments.models import BEFORE_START
from arena.features.organiser.operations import organising


def freeze(actor: Actor, event_id: int) -> Event:
    with organising(actor, "freeze the standings"):
        event = find_event(event_id)
        event.frozen_at = event.frozen_at or timezone.now()
        event.matches.open().filter(rated=True).update(sealed=True)
        # A match on other people's bots has to wait whenever they are busy, which would show who is still playing.
        borrowing = event.matches.open().filter(purpose__in=[it for it in TERMS if TERMS[it].borrows_bots])
        void_matches(borrowing, "Other people's bots are out of reach while the standings are frozen.")
        return _save(event)


def reveal(actor: Actor, event_id: int) -> Event:
    with organising(actor, "reveal the standings"):
        event = find_event(event_id)
        event.frozen_at = None
        Match.unfiltered.filter(event=event, sealed=True).update(sealed=False)
        return _save(event)


def _save(event: Event) -> Event:
    event.save(update_fields=["frozen_at"])
    announce(list(Match.unfiltered.filter(event=event, status=Status.RUNNING).values_list("pk", flat=True)))
    started = event.tournaments.exclude(status__in=BEFORE_START)
    # Cached standings are stored by revision, so this makes them be read again.
    started.update(revision=F("revision") + 1)
    feeds.changed(*map(Topic.TOURNAMENT.of, started.values_list("pk", flat=True)))
    return event
