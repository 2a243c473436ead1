"""Which queued matches a worker takes next. A match and all its remote bots are claimed in one transaction."""

from functools import cache
from typing import NamedTuple

from django.db.models import Exists, OuterRef, Q, QuerySet

from arena.base.bus import feeds
from arena.base.bus.feeds import Topic
from arena.base.database import Prepared, exclusive, insert_rows, update_rows
from arena.core.matches.leases import LeaseLost
from arena.core.matches.models import OPEN, Claim, Lease, Match, Priority, Seat, Status, filled_by
from arena.play.workers.sharing import Allotment, claim_priority

# How many queued matches one claim reads. It grows while they can all start, since a claim has a fixed cost.
LOOK_AHEAD = 64
FURTHEST_LOOK_AHEAD = 512


class Places(NamedTuple):
    """How many more matches of each kind a worker can take. They are counted apart, so no kind crowds out another."""

    house_only: int
    rated: int
    casual: int


class Queue:
    def __init__(self, lease: Lease, *, reserved: bool) -> None:
        """With `reserved` it holds only the matches reserved for this lease, and without only the unreserved."""
        self.lease, self.reserved = lease, reserved
        self._due = DUE.filter(reserved_for=lease if reserved else None)
        # Lowest priority first: these need no bot, and one match should not wait behind a whole tournament.
        # With `in`, since SQLite uses no index for a bare boolean.
        self._house_only = Prepared(self._due.filter(house_only__in=[True]).order_by("priority", "pk"))
        self._prepared = cache(lambda *wanted: Prepared(self._with_bots(*wanted)))
        self._look_ahead = LOOK_AHEAD

    def claim(self, places: Places) -> list[Match]:
        """Takes a part of what it could, so that the other workers get their share. Call it again for more."""
        # Most calls find nothing to do, so look before taking the lock.
        any_house_only = places.house_only and self._house_only.ids(1)
        wanted = places.rated > 0, places.casual > 0
        any_other = (places.rated or places.casual) and self._prepared(*wanted).ids(1)
        if not any_house_only and not any_other:
            return []
        with exclusive():
            if not Lease.objects.filter(pk=self.lease.pk).exists():
                raise LeaseLost
            taken = self._take_house_only(places.house_only) if any_house_only else []
            if any_other:
                taken += self._take_with_bots(self._startable(*wanted), places)
            rows = ((Status.RUNNING.value, self.lease.pk, match.pk) for match in taken)
            update_rows(Match, ("status", "lease_id"), rows)
        for match in taken:
            match.status, match.lease_id = Status.RUNNING, self.lease.pk
        if taken:
            feeds.changed(Topic.MATCHES)
        return taken

    def _with_bots(self, rated: bool, casual: bool) -> QuerySet[Match]:
        matches = _unblocked(self._due.filter(house_only__in=[False])).order_by("-priority", "pk")
        return matches if rated == casual else matches.filter(rated=rated)

    def _take_house_only(self, room: int) -> list[Match]:
        return self._house_only.first(self._share(len(self._house_only.ids(2 * room)), room))

    def _take_with_bots(self, startable: dict[Match, set[str]], places: Places) -> list[Match]:
        taken, plenty = [], len(startable) == self._look_ahead
        self._look_ahead = min(self._look_ahead * 9 // 8, FURTHEST_LOOK_AHEAD) if plenty else LOOK_AHEAD
        for rated, room in ((True, places.rated), (False, places.casual)):
            of_kind = [match for match in startable if match.rated == rated]
            taken += of_kind[: room if plenty else self._share(len(of_kind), room)]
        store_claims(self.lease, {match: startable[match] for match in taken})
        return taken

    def _share(self, available: int, room: int) -> int:
        return room if self.reserved else min(room, (available + 1) // 2)

    def _startable(self, *wanted: bool) -> dict[Match, set[str]]:
        """Matches that can all start now, with their bots' keys."""
        page = self._prepared(*wanted).first(self._look_ahead)
        passed_over: set[str] = set()
        while True:
            allotment = Allotment(page, DUE)
            startable = {it: allotment.keys[it.pk] for it in page if allotment.admit(it)}
            if startable or len(page) < LOOK_AHEAD or allotment.kept_for_higher <= passed_over:
                return startable
            # A long gauntlet that waits for a tournament must not hide the matches queued behind it.
            passed_over |= allotment.kept_for_higher
            seats = Seat.unfiltered.filter(match=OuterRef("pk"), bot__key__in=passed_over)
            page = list(self._with_bots(*wanted).filter(~Exists(seats))[:LOOK_AHEAD])


_UNFINISHED = Match.unfiltered.filter(pk=OuterRef("after"), status__in=OPEN)
DUE = Match.unfiltered.filter(~Exists(_UNFINISHED), status=Status.QUEUED, held=False)
"""The queued matches that wait for nothing but a worker and room in their bots. Filter it before use."""


def store_claims(lease: Lease, keys: dict[Match, set[str]]) -> None:
    rows = ((key, lease.pk, match.pk, claim_priority(match)) for match in keys for key in keys[match])
    insert_rows(Claim, ("key", "lease_id", "match_id", "priority"), rows)


def _unblocked(matches: QuerySet[Match]) -> QuerySet[Match]:
    """Those whose bots all have room, or will have once a lower match or a single battle is out of the way."""
    unblocked = Q()
    for priority in Priority:
        firm = Claim.objects.filter(Q(priority__range=(priority, max(Priority))) | Q(match=None))
        full = Seat.unfiltered.filter(match=OuterRef("pk"), bot__in=filled_by(firm))
        unblocked |= Q(~Exists(full), priority=priority)
    return matches.filter(unblocked)
