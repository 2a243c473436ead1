"""Fits the stored matches, and keeps a large fit for as long as no match has ended."""

import threading
import time
from dataclasses import dataclass
from itertools import groupby
from operator import itemgetter
from typing import TYPE_CHECKING, Any

from django.db import connection
from django.db.models import Count, Max, Sum

from arena.base.bus import feeds
from arena.core.events.models import Room
from arena.core.matches.models import OPEN, Match, MatchQuerySet, Seat, Status
from games.registry import all_games

if TYPE_CHECKING:
    from games.competition.ratings import Fit, Tally

MOST_VERSIONS = 1500
"""The fit's memory grows with the square of this. Beyond it, the versions longest superseded are left out."""
MATCHES_WORTH_KEEPING = 500
VERSIONS_WORTH_KEEPING = 100
SHARE_OF_TIME = 0.1
SECONDS_UNTIL_TOO_OLD = 60
READINGS_KEPT = 4

Version = tuple[int, int]
"""A bot's id and its version."""


@dataclass(frozen=True)
class Reading:
    versions: list[Version]
    """By their numbers in the tally and the fit."""
    tally: "Tally"
    fit: "Fit"
    matches: int
    basis: dict[str, Any]
    """Figures that tell its set of matches from any other."""


@dataclass
class _Kept:
    reading: Reading
    progress: tuple[Any, ...]
    rests_until: float
    renewing: bool = False


_kept: dict[tuple[Any, ...], _Kept] = {}
_fitting = threading.Lock()


def rated_matches(game: str, event_id: int | None) -> MatchQuerySet:
    return Match.objects.public().finished().filter(game=game, event=event_id, rated=True)


def reading_of(game: str, event_id: int | None, *, exact: bool = False) -> Reading:
    """Unless `exact`, a large fit that is out of date is given as it is, while a thread makes the next."""
    # A reveal changes the key, so that it shows at once. A freeze hides nothing that a fit could hold.
    key = game, event_id, Match.objects.filter(sealed=True).exists()
    kept = _kept.get(key)
    if kept and kept.progress == _progress():
        return kept.reading
    if kept is None or exact or time.monotonic() > kept.rests_until + SECONDS_UNTIL_TOO_OLD:
        return _renew(key)
    if not kept.renewing:
        kept.renewing = True
        timer = threading.Timer(kept.rests_until - time.monotonic(), _renew_in_thread, (key,))
        timer.daemon = True
        timer.start()
    return kept.reading


def fit_in_advance() -> None:
    """Spares the first visitor to a large arena the wait."""
    try:
        event_id = Room.get().event_id
        for game in all_games():
            if rated_matches(game, event_id)[MATCHES_WORTH_KEEPING:].exists():
                reading_of(game, event_id)
    finally:
        connection.close()


def _progress() -> tuple[Any, ...]:
    """Changes whenever any match ends, is voided or is revealed, and is read from indexes alone."""
    return (
        Match.objects.order_by("-pk").values_list("pk", "created_at").first(),
        Match.objects.filter(status__in=OPEN).count(),
        Match.objects.filter(status=Status.VOID).count(),
        Match.objects.filter(sealed=True).count(),
    )


def _renew(key: tuple[Any, ...]) -> Reading:
    with _fitting:
        progress = _progress()
        if (kept := _kept.get(key)) and kept.progress == progress:
            return kept.reading
        began = time.monotonic()
        # Most matches that end are casual, or of another game, and call for no new fit.
        basis = rated_matches(*key[:2]).aggregate(Count("pk"), Sum("pk"), Max("ended_at"))
        reading = kept.reading if kept and kept.reading.basis == basis else _read(key[0], key[1], basis)
        taken = time.monotonic() - began
        for sealed in (True, False):
            _kept.pop((*key[:2], sealed), None)
        if reading.matches > MATCHES_WORTH_KEEPING or len(reading.versions) > VERSIONS_WORTH_KEEPING:
            for old in list(_kept)[: 1 - READINGS_KEPT]:
                del _kept[old]
            _kept[key] = _Kept(reading, progress, time.monotonic() + taken / SHARE_OF_TIME)
        return reading


def _renew_in_thread(key: tuple[Any, ...]) -> None:
    try:
        _renew(key)
        feeds.changed("ratings")
    finally:
        connection.close()


def _read(game: str, event_id: int | None, basis: dict[str, Any]) -> Reading:
    # numpy is slow to import, so the server does without it until someone asks for ratings.
    from games.competition import ratings

    seats = Seat.objects.filter(match__in=rated_matches(game, event_id), bot__isnull=False)
    rows = list(seats.order_by("match_id").values_list("match_id", "bot_id", "bot_version", "rank"))
    versions = _versions_to_rate({row[1:3] for row in rows})
    numbers = {version: number for number, version in enumerate(versions)}
    tables = (
        [(numbers[seat[1:3]], seat[3]) for seat in table if seat[1:3] in numbers]
        for _, table in groupby(rows, itemgetter(0))
    )
    results = [table for table in tables if len(table) > 1]
    tally = ratings.tally(len(versions), results)
    return Reading(versions, tally, ratings.fit(tally), len(results), basis)


def _versions_to_rate(played: set[Version]) -> list[Version]:
    latest = dict(sorted(played))
    by_age = sorted(played, key=lambda version: (latest[version[0]] - version[1], -version[0]))
    return sorted(by_age[:MOST_VERSIONS])
