"""Which queued matches a worker takes next. A match and all its remote bots are claimed in one transaction."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial

from django.db import transaction
from django.db.models import Exists, Max, OuterRef, QuerySet

from arena.bots.models import Kind
from arena.database import exclusive
from arena.live import feeds
from arena.matches.leases import LeaseLost
from arena.matches.lifecycle import rests_between_steps, void_matches
from arena.matches.models import OPEN, Absence, Claim, Lease, Match, Priority, Seat, Status
from arena.workers.lockstep import in_turn

LOOK_AHEAD = 64


@dataclass(frozen=True)
class Queue:
    lease: Lease
    reserved: bool
    """A command takes only the matches reserved for it, and the server's workers only the others."""

    def claim(self, computed_room: int, other_room: int, *, connected: bool) -> list[Match]:
        """Takes about half of what it could, so that the other workers get their share. Call it again for more.

        Unless `connected`, it leaves the matches of bots that connect out.
        """
        if not self._queued().exists():
            return []
        with exclusive():
            if not Lease.objects.filter(pk=self.lease.pk).exists():
                raise LeaseLost
            # Lowest priority first: these need no bot, and one match should not wait behind a whole tournament.
            computed = self._due().filter(computed=True).order_by("priority", "pk")
            taken = self._share(list(computed[: 2 * computed_room]), computed_room)
            startable = self._startable(connected) if other_room else {}
            for match in self._share(list(startable), other_room):
                priority = Claim.UNTAKEABLE if rests_between_steps(match) else match.priority
                Claim.objects.bulk_create(
                    Claim(key=key, lease=self.lease, match=match, priority=priority)
                    for key in startable[match]
                )
                taken.append(match)
            if taken:
                Match.objects.filter(pk__in=[match.pk for match in taken]).update(
                    status=Status.RUNNING, lease=self.lease
                )
                transaction.on_commit(partial(feeds.changed, "matches"))
        for match in taken:
            match.status, match.lease = Status.RUNNING, self.lease
        return taken

    def _share(self, matches: list[Match], room: int) -> list[Match]:
        return matches[: room if self.reserved else min(room, (len(matches) + 1) // 2)]

    def _queued(self) -> QuerySet[Match]:
        return Match.objects.filter(
            status=Status.QUEUED, held=False, reserved_for=self.lease if self.reserved else None
        )

    def _due(self) -> QuerySet[Match]:
        return self._queued().filter(~Exists(Match.objects.filter(pk=OuterRef("after"), status__in=OPEN)))

    def _startable(self, connected: bool) -> dict[Match, set[str]]:
        """Matches that can all start now, with their bots' keys. Voids lower ones that stand in the way."""
        candidates = in_turn(list(self._unblocked(connected)[:LOOK_AHEAD]), self._queued())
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
                void_matches(Match.objects.open().filter(pk__in=lower), why)
            else:
                startable[match] = keys
        return startable

    def _unblocked(self, connected: bool) -> QuerySet[Match]:
        seats = Seat.objects.filter(match=OuterRef("pk"))
        firm = Claim.objects.filter(key=OuterRef("bot__key"), priority__gte=OuterRef("match__priority"))
        matches = self._due().filter(~Exists(seats.filter(Exists(firm))), computed=False)
        if absent := list(Absence.objects.filter(back_at=None).values_list("key", flat=True)):
            matches = matches.filter(~Exists(seats.filter(bot__key__in=absent, match__rated=True)))
        if not connected:
            matches = matches.filter(~Exists(seats.filter(kind=Kind.SOCKET)))
        return matches.order_by("-priority", "pk")


PURPOSES = {
    Priority.LADDER: "the practice ladder",
    Priority.OWNER: "its owner's or the organiser's own match",
    Priority.TOURNAMENT: "a tournament",
}


def _keys_of(matches: Iterable[Match]) -> defaultdict[int, set[str]]:
    keys = defaultdict(set)
    for match_id, key in Seat.objects.filter(match__in=matches, bot__key__gt="").values_list(
        "match", "bot__key"
    ):
        keys[match_id].add(key)
    return keys


def _wanted_by_higher(candidates: list[Match], keys: set[str]) -> dict[str, int]:
    """The highest priority that is queued for each bot. A lower match would only be voided if it began."""
    lowest = min(match.priority for match in candidates)
    if lowest == Priority.TOURNAMENT or not keys:
        return {}
    higher = Match.objects.filter(status=Status.QUEUED, held=False, computed=False, priority__gt=lowest)
    seats = Seat.objects.filter(match__in=higher, bot__key__in=keys).order_by()
    return dict(seats.values_list("bot__key").annotate(Max("match__priority")))
