"""Leases, by which a process holds matches and bots, and loses them if it dies or stalls.

Expiry goes by the database's clock, so the machines of an arena need not agree on the time.
"""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta

from django.db.models import QuerySet
from django.db.models.functions import Now

from arena.base.database import exclusive
from arena.core.matches.lifecycle import announce, put_back, void_matches
from arena.core.matches.models import Claim, Lease, Match

LEASE_SECONDS = 15
WORKER = "worker"
"""The prefix of `Lease.holder` for a server's worker."""


class LeaseLost(Exception):
    """The process may no longer write its matches or call their bots."""


class HeldLease:
    """A lease as its holder sees it."""

    def __init__(self, holder: str, seconds: float = LEASE_SECONDS) -> None:
        self._seconds = seconds
        self._trust_from(time.time(), time.monotonic())
        self.lease = Lease.objects.create(holder=holder, expires_at=Now() + timedelta(seconds=seconds))

    def check(self) -> None:
        """Cheap enough for every call. Two clocks, as the steady one stops in sleep and the other can be set back."""
        if time.time() > self._wall_limit or time.monotonic() > self._steady_limit:
            self.renew()

    def renew(self) -> None:
        asked_at = time.time(), time.monotonic()
        unexpired = Lease.objects.filter(pk=self.lease.pk, expires_at__gt=Now())
        with exclusive():
            if not unexpired.update(expires_at=Now() + timedelta(seconds=self._seconds)):
                raise LeaseLost
        self._trust_from(*asked_at)

    def end(self, *, lost: str = "") -> None:
        end_leases(Lease.objects.filter(pk=self.lease.pk), lost=lost)

    def _trust_from(self, wall: float, steady: float) -> None:
        self._wall_limit, self._steady_limit = wall + self._seconds * 2 / 3, steady + self._seconds * 2 / 3


def end_leases(leases: QuerySet[Lease], *, lost: str = "") -> None:
    if not leases.exists():
        return
    with exclusive():
        ended = list(leases.values_list("pk", flat=True))
        reserved = Match.unfiltered.filter(reserved_for__in=ended)
        void_matches(reserved.open(), "The command that was playing it stopped.")
        reserved.update(reserved_for=None)
        put_back(Match.unfiltered.filter(lease__in=ended), lost=lost)
        Lease.objects.filter(pk__in=ended).delete()


def end_expired_leases() -> None:
    end_leases(Lease.objects.filter(expires_at__lte=Now()), lost="a worker")


def claim_idle(keys: list[str], lease: Lease) -> list[str]:
    """Claims those of the bots that are free, for a call outside any match. Matches wait for them."""
    with exclusive():
        busy = set(Claim.objects.filter(key__in=keys).values_list("key", flat=True))
        free = [key for key in dict.fromkeys(keys) if key not in busy]
        Claim.objects.bulk_create(Claim(key=key, lease=lease, priority=Claim.UNTAKEABLE) for key in free)
    return free


def release_idle(keys: list[str], lease: Lease) -> None:
    Claim.objects.filter(key__in=keys, lease=lease, match=None).delete()
    announce([])


@contextmanager
def borrow_idle(keys: list[str], seconds: float) -> Iterator[list[str]]:
    """Yields those of the keys that no match holds, and keeps matches from them for at most `seconds`."""
    held_lease = HeldLease("check", seconds)
    try:
        yield claim_idle(keys, held_lease.lease)
    finally:
        held_lease.end()
