"""Writes matches in play, many in one transaction, and only while the worker's lease still holds them."""

from collections.abc import Collection
from datetime import datetime

from django.db import connection
from django.utils import timezone

from arena.base.calls.http import HttpLine
from arena.base.database import exclusive, insert_rows, update_rows
from arena.core.bots import presence
from arena.core.bots.models import Bot
from arena.core.matches.lifecycle import void_matches
from arena.core.matches.models import Claim, Lease, Match, Recording, Seat, Status
from arena.core.matches.records import standings_of
from arena.core.matches.transcripts import pack
from arena.play.workers.runner import Runner


def store(lease: Lease, playing: Collection[Runner], resting: Collection[Runner]) -> list[Runner]:
    """Stores the progress of both, and the new status of the resting. Returns those that the worker lets go."""
    runners = {runner.match.pk: runner for runner in (*playing, *resting)}
    finishing = {runner for runner in resting if runner.referee.over and not runner.stopped}
    # A finished match is packed whole, to replace its pieces.
    packed = {
        runner: pack(
            runner.referee.transcript
            if runner in finishing
            else runner.referee.transcript.since(runner.stored)
        )
        for runner in runners.values()
        if runner in finishing or runner.stored != runner.referee.transcript.lengths()
    }
    now = timezone.now()
    with exclusive():
        held = Match.with_sealed.open().filter(pk__in=runners, lease=lease)
        live = []
        for pk, sealed in held.values_list("pk", "sealed"):
            runners[pk].match.sealed = sealed
            live.append(runners[pk])
        for runner in set(resting).difference(live):
            runner.match.status, runner.stopped = Status.VOID, True
        if pieces := [runner.match.pk for runner in live if runner in finishing and any(runner.stored)]:
            Recording.objects.filter(match__in=pieces).delete()
        recordings = ((runner.match.pk, packed[runner]) for runner in live if runner in packed)
        insert_rows(Recording, ("match_id", "data"), recordings)
        _store_progress(live)
        _store_status([runner for runner in live if runner in resting and not runner.stopped], now)
        for runner in live:
            if runner in resting and runner.stopped:
                void_matches(Match.with_sealed.filter(pk=runner.match.pk), runner.void_reason)
        done = [runner for runner in resting if runner.lets_go]
        _let_go(lease, done)
    for runner in runners.values():
        runner.stored = runner.referee.transcript.lengths()
    return done


def _store_progress(runners: list[Runner]) -> None:
    for runner in runners:
        runner.count_time()
        runner.match.rounds_played = runner.referee.rounds_played
    update_rows(
        Match,
        ("rounds_played", "seconds"),
        ((runner.match.rounds_played, runner.match.seconds, runner.match.pk) for runner in runners),
    )
    update_rows(
        Seat,
        ("rank", "score", "faults", "forfeited"),
        (
            (*standing, seat.pk)
            for runner in runners
            for seat, standing in zip(runner.seats, standings_of(runner.referee), strict=True)
        ),
    )


def _store_status(resting: list[Runner], now: datetime) -> None:
    for runner in resting:
        match = runner.match
        match.status, match.ended_at = (
            (Status.FINISHED, now) if runner.referee.over else (Status.PAUSED, None)
        )
    stamp = connection.ops.adapt_datetimefield_value
    rows = ((str(runner.match.status), stamp(runner.match.ended_at), runner.match.pk) for runner in resting)
    update_rows(Match, ("status", "ended_at"), rows)


def _let_go(lease: Lease, runners: list[Runner]) -> None:
    if not runners:
        return
    Match.with_sealed.filter(pk__in=[runner.match.pk for runner in runners], lease=lease).update(lease=None)
    if callers := [runner.match.pk for runner in runners if not runner.match.computed]:
        Claim.objects.filter(match__in=callers, lease=lease).delete()
    # No ping may reach a bot while it plays, so its matches are what shows that it is there.
    latencies = {
        bot_id: seconds * 1000
        for runner in runners
        for number, seconds in runner.heard.items()
        if (bot_id := runner.seats[number].bot_id) and number not in runner.referee.forfeits
    }
    presence.heard_from(latencies, redraw=False)
    # A bot that has let a connection die gets a fresh one for each call from now on.
    picky = [
        (True, runner.seats[number].bot_id)
        for runner in runners
        for number, line in runner.lines.items()
        if isinstance(line, HttpLine) and line.fresh_connections and runner.referee.fault_counts[number]
    ]
    update_rows(Bot, ("fresh_connections",), picky)
