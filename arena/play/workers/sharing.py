"""Who gets a bot that has too little room for all the matches that want it.

The higher priority does. A match that finds a bot full takes the place of its lowest match, if that is lower than
itself. A match does not begin in room that higher queued matches need, since it would only be displaced.
"""

from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime, timedelta
from functools import cached_property

from django.db.models import Count, QuerySet
from django.utils import timezone

from arena.base import limits
from arena.core.matches.lifecycle import put_back, rests_between_steps, void_matches
from arena.core.matches.models import Claim, Match, Priority, Purpose, Seat, Status

GIVES_WAY_TO_ALL = 0
PURPOSES = {
    Priority.GUEST: "somebody else's match",
    Priority.LADDER: "the practice ladder",
    Priority.OWNER: "its owner's or the organiser's own match",
    Priority.TOURNAMENT: "a tournament",
}


def claim_priority(match: Match) -> int:
    """One battle of a stepped war needs its bots for one call, so others wait for it and it waits for no queue.

    People in mid-match give way only to a tournament, until they have had other people's bots for long.
    """
    one_battle = rests_between_steps(match) and match.rounds_allowed == match.rounds_played + 1
    if one_battle and not match.debug:
        return Claim.UNTAKEABLE
    if match.terms.with_people:
        return (
            GIVES_WAY_TO_ALL
            if match.terms.borrows_bots and match.created_at < _overstayed_before()
            else Priority.OWNER
        )
    return match.priority


def lower_overstayed_claims() -> None:
    people = Claim.objects.filter(match__purpose=Purpose.IN_PERSON_GUEST, priority=Priority.OWNER)
    overstayed = people.filter(match__created_at__lt=_overstayed_before())
    if overstayed.exists():
        overstayed.update(priority=GIVES_WAY_TO_ALL)


def _overstayed_before() -> datetime:
    return timezone.now() - timedelta(seconds=limits.BORROWED_BOT_SECONDS)


class Allotment:
    """Hands out the room in some matches' bots. Use it inside `exclusive()`, and admit the highest match first."""

    def __init__(self, matches: Sequence[Match], due: QuerySet[Match]) -> None:
        self.keys: defaultdict[int, set[str]] = defaultdict(set)
        """Of each match's remote bots."""
        self.kept_for_higher: set[str] = set()
        """The keys for which a match was refused, since higher queued matches need them."""
        self._capacity: dict[str, int] = {}
        seats = Seat.unfiltered.filter(match__in=[match.pk for match in matches], bot__key__gt="")
        for match_id, key, capacity in seats.values_list("match", "bot__key", "bot__capacity"):
            self.keys[match_id].add(key)
            self._capacity[key] = capacity
        held = dict(Claim.objects.filter(key__in=self._capacity).values_list("key").annotate(Count("pk")))
        self._room = {key: capacity - held.get(key, 0) for key, capacity in self._capacity.items()}
        self._full = [key for key, room in self._room.items() if room <= 0]
        lowest = min((match.priority for match in matches), default=Priority.TOURNAMENT)
        self._higher = (
            due.filter(house_only__in=[False], priority__gt=lowest) if lowest < max(Priority) else None
        )

    def admit(self, match: Match, keys: set[str] | None = None) -> bool:
        """Whether it can start now. If it can once lower matches are gone, they are told to go."""
        keys = self.keys[match.pk] if keys is None else keys
        full = {key for key in keys if self._room[key] <= 0}
        if claim_priority(match) != Claim.UNTAKEABLE and (kept := self._needed_by_higher(match, keys)):
            self.kept_for_higher |= kept
            return False
        leaving = [claim for key in full if (claim := self._next_to_leave(key, match))]
        if len(leaving) < len(full):
            return False
        for key in keys - full:
            self._room[key] -= 1
        for claim in leaving:
            self._holders[claim.key].remove(claim)
            if claim.match and claim.priority < match.priority:
                self._displace(claim.match, Priority(match.priority))
        return not full

    def _needed_by_higher(self, match: Match, keys: set[str]) -> set[str]:
        def needed(key: str) -> bool:
            wanted = sum(count for priority, count in self._queued_for[key] if priority > match.priority)
            return wanted > 0 and wanted >= self._room[key]

        return set(filter(needed, keys))

    def _next_to_leave(self, key: str, match: Match) -> Claim | None:
        holders = self._holders[key] if key in self._full else []
        return next((it for it in holders if not match.priority <= it.priority < Claim.UNTAKEABLE), None)

    def _displace(self, match: Match, by: Priority) -> None:
        row = Match.unfiltered.open().filter(pk=match.pk)
        can_wait = match.terms.with_people or not (match.rated or match.starter or match.stepped)
        # A bot that holds one match might get the next one's calls before this one's had ended.
        if can_wait and not match.seats.filter(bot__key__gt="", bot__capacity=1).exists():
            put_back(row)
        else:
            void_matches(row, f"A bot was needed for {PURPOSES[by]}.")

    @cached_property
    def _queued_for(self) -> defaultdict[str, list[tuple[int, int]]]:
        """By key: how many matches of each higher priority are queued."""
        queued = defaultdict(list)
        if self._higher is not None:
            seats = Seat.unfiltered.filter(match__in=self._higher, bot__key__in=self._capacity).order_by()
            for key, priority, count in seats.values_list("bot__key", "match__priority").annotate(
                Count("pk")
            ):
                queued[key].append((priority, count))
        return queued

    @cached_property
    def _holders(self) -> defaultdict[str, list[Claim]]:
        """Of the full bots. First those that are about to leave anyway, then the lowest, then the newest."""

        def stays(claim: Claim) -> tuple[bool, int, int]:
            assert claim.match is not None
            going = claim.match.status == Status.VOID or claim.priority == Claim.UNTAKEABLE
            return not going, claim.priority, -claim.match.pk

        claims = Claim.objects.filter(key__in=self._full, match__isnull=False).select_related("match")
        holders = defaultdict(list)
        for claim in sorted(claims.exclude(priority=max(Priority)), key=stays):
            holders[claim.key].append(claim)
        return holders
