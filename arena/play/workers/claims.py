"""Which queued matches a worker takes next. A match and all its remote bots are claimed in one transaction."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

from django.db.models import Exists, Max, OuterRef, QuerySet

from arena.base.bus import feeds
from arena.base.bus.feeds import Topic
from arena.base.database import Prepared, exclusive, insert_rows, update_rows
from arena.core.bots.models import Kind
from arena.core.matches.leases import LeaseLost
from arena.core.matches.lifecycle import rests_between_steps, void_matches
from arena.core.matches.models import OPEN, Absence, Claim, Lease, Match, Priority, Seat, Status
from arena.play.workers.lockstep import in_turn

LOOK_AHEAD = 64


class Places(NamedTuple):
    """How many more matches of each kind a worker can take. They are counted apart, so no kind crowds out another."""

    computed: int
    rated: int
    casual: int


class Queue:
    def __init__(self, lease: Lease, *, reserved: bool) -> None:
        """With `reserved` it holds only the matches reserved for this lease, and without only the unreserved."""
        self.lease, self.reserved = lease, reserved
        self._queued = Match.with_sealed.filter(
            status=Status.QUEUED, held=False, reserved_for=lease if reserved else None
        )
        self._due = self._queued.filter(
            ~Exists(Match.with_sealed.filter(pk=OuterRef("after"), status__in=OPEN))
        )
        # Lowest priority first: these need no bot, and one match should not wait behind a whole tournament.
        # With `in`, since SQLite uses no index for a bare boolean.
        self._computed = Prepared(self._due.filter(computed__in=[True]).order_by("priority", "pk"))
        self._others = cache(self._prepare_others)

    def claim(self, places: Places, *, connected: bool) -> list[Match]:
        """Takes about half of what it could, so that the other workers get their share. Call it again for more.

        Unless `connected`, it leaves the matches of bots that connect out.
        """
        others = self._others(places.rated > 0, places.casual > 0, connected)
        # Most calls find nothing to do, so look before taking the lock.
        any_computed, any_other = places.computed and self._computed.ids(1), others and others.ids(1)
        if not any_computed and not any_other:
            return []
        with exclusive():
            if not Lease.objects.filter(pk=self.lease.pk).exists():
                raise LeaseLost
            taken = self._take_computed(places.computed) if any_computed else []
            if others and any_other:
                taken += self._take_with_bots(others.first(LOOK_AHEAD), places)
            rows = ((Status.RUNNING.value, self.lease.pk, match.pk) for match in taken)
            update_rows(Match, ("status", "lease_id"), rows)
        for match in taken:
            match.status, match.lease_id = Status.RUNNING, self.lease.pk
        if taken:
            feeds.changed(Topic.MATCHES)
        return taken

    def _prepare_others(self, rated: bool, casual: bool, connected: bool) -> Prepared[Match] | None:
        if not rated and not casual:
            return None
        matches = _unblocked(self._due.filter(computed__in=[False])).order_by("-priority", "pk")
        if rated != casual:
            matches = matches.filter(rated=rated)
        return Prepared(matches if connected else matches.exclude(seats__kind=Kind.SOCKET))

    def _take_computed(self, room: int) -> list[Match]:
        return self._computed.first(self._share(len(self._computed.ids(2 * room)), room))

    def _take_with_bots(self, unblocked: list[Match], places: Places) -> list[Match]:
        startable = self._startable(unblocked)
        taken = []
        for rated, room in ((True, places.rated), (False, places.casual)):
            of_kind = [match for match in startable if match.rated == rated]
            taken += of_kind[: self._share(len(of_kind), room)]
        claims = []
        for match in taken:
            priority = Claim.UNTAKEABLE if rests_between_steps(match) else match.priority
            claims += [(key, self.lease.pk, match.pk, priority, False) for key in startable[match]]
        insert_rows(Claim, ("key", "lease_id", "match_id", "priority", "failing"), claims)
        return taken

    def _share(self, available: int, room: int) -> int:
        return room if self.reserved else min(room, (available + 1) // 2)

    def _startable(self, unblocked: list[Match]) -> dict[Match, set[str]]:
        """Those that can all start now, with their bots' keys. Voids lower ones that stand in the way."""
        candidates = in_turn(unblocked, self._queued)
        if not candidates:
            return {}
        needs = _keys_of(candidates)
        holders = dict(Claim.objects.values_list("key", "match"))
        wanted = _wanted_by_higher(candidates, set().union(*needs.values()))
        spoken_for: set[str] = set()
        startable = {}
        for match in candidates:
            keys = needs[match.pk]
            gives_way = not rests_between_steps(match) and any(
                wanted.get(key, 0) > match.priority for key in keys
            )
            if gives_way or keys & spoken_for:
                continue
            spoken_for |= keys
            if lower := [holders[key] for key in keys if key in holders]:
                why = f"A bot was needed for {PURPOSES[Priority(match.priority)]}."
                void_matches(Match.with_sealed.open().filter(pk__in=lower), why)
            else:
                startable[match] = keys
        return startable


def _unblocked(matches: QuerySet[Match]) -> QuerySet[Match]:
    """Those whose bots are all here, and free or held only by lower matches."""
    seats = Seat.with_sealed.filter(match=OuterRef("pk"))
    firm = Claim.objects.filter(key=OuterRef("bot__key"), priority__gte=OuterRef("match__priority"))
    absent = Absence.objects.filter(back_at=None).values("key")
    return matches.filter(
        ~Exists(seats.filter(Exists(firm))), ~Exists(seats.filter(bot__key__in=absent, match__rated=True))
    )


PURPOSES = {
    Priority.LADDER: "the practice ladder",
    Priority.OWNER: "its owner's or the organiser's own match",
    Priority.TOURNAMENT: "a tournament",
}


def _keys_of(matches: Iterable[Match]) -> defaultdict[int, set[str]]:
    keys = defaultdict(set)
    seats = Seat.with_sealed.filter(match__in=matches, bot__key__gt="")
    for match_id, key in seats.values_list("match", "bot__key"):
        keys[match_id].add(key)
    return keys


def _wanted_by_higher(candidates: list[Match], keys: set[str]) -> dict[str, int]:
    """The highest priority that is queued for each bot. A lower match would only be voided if it began."""
    lowest = min(match.priority for match in candidates)
    if lowest == Priority.TOURNAMENT or not keys:
        return {}
    higher = Match.with_sealed.filter(status=Status.QUEUED, held=False, computed=False, priority__gt=lowest)
    seats = Seat.with_sealed.filter(match__in=higher, bot__key__in=keys).order_by()
    return dict(seats.values_list("bot__key").annotate(Max("match__priority")))
