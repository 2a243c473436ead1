"""Writes matches in play, many in one transaction, and only while the worker's lease still holds them."""

from collections.abc import Collection
from functools import partial
from statistics import fmean
from typing import NamedTuple

import orjson
from django.db import connection
from django.utils import timezone

from arena.base.database import exclusive, insert_rows, update_rows
from arena.core.bots import presence
from arena.core.bots.models import Bot, Kind
from arena.core.matches.lifecycle import RESULT_COLUMNS, void_matches
from arena.core.matches.models import Claim, Lease, Match, Recording, Seat, Status
from arena.core.matches.records import standings_of
from arena.core.matches.transcripts import pack
from arena.play.workers.runner import Runner
from arena.play.workers.states import State
from games.referee import OUT_OF_TIME

ROUNDS_SAMPLED = 200
STATUS = {State.OVER: Status.FINISHED, State.PAUSED: Status.PAUSED}


class Checkpoint(NamedTuple):
    standings: list[tuple[int, int, int, bool]]
    recording: bytes | None
    """The rounds not yet stored, or all of them once the match is over."""


def store(lease: Lease, playing: Collection[Runner], resting: Collection[Runner]) -> list[Runner]:
    """Stores the progress of both, and the new status of the resting. Returns those that the worker lets go."""
    runners = {runner.match.pk: runner for runner in (*playing, *resting)}
    progress = {runner: runner.attempt(partial(_progress_of, runner)) for runner in runners.values()}
    with exclusive():
        held = Match.unfiltered.open().filter(pk__in=runners, lease=lease)
        live = {}
        for pk, sealed in held.values_list("pk", "sealed"):
            runners[pk].match.sealed = sealed
            live[runners[pk]] = progress[runners[pk]]
        _store_progress({runner: made for runner, made in live.items() if made})
        for runner in resting:
            if runner not in live:
                runner.stop()
            elif runner.state is State.STOPPED:
                void_matches(Match.unfiltered.filter(pk=runner.match.pk), runner.void_reason)
        _store_status([runner for runner in resting if runner.state in STATUS])
        done = [runner for runner in resting if runner.lets_go]
        _let_go(lease, done)
    for runner in runners.values():
        runner.stored = runner.referee.transcript.lengths()
    return done


def _progress_of(runner: Runner) -> Checkpoint:
    """All that needs the game's code or its values, so that a broken game fails here and not in the transaction."""
    runner.count_time()
    runner.match.rounds_played = runner.referee.rounds_played
    standings, transcript = standings_of(runner.referee), runner.referee.transcript
    if len(standings) != len(runner.seats) or not all(abs(score) < 2**31 for _, score, _, _ in standings):
        raise ValueError(f"These ranks and scores cannot be stored: {standings}")
    if runner.state is State.OVER:
        orjson.dumps(runner.referee.recent_frames(), option=orjson.OPT_NON_STR_KEYS)
        return Checkpoint(standings, pack(transcript))
    unstored = runner.stored != transcript.lengths()
    return Checkpoint(standings, pack(transcript.since(runner.stored)) if unstored else None)


def _store_progress(progress: dict[Runner, Checkpoint]) -> None:
    if whole := [runner.match.pk for runner in progress if runner.state is State.OVER and any(runner.stored)]:
        Recording.objects.filter(match__in=whole).delete()
    recordings = ((runner.match.pk, made.recording) for runner, made in progress.items() if made.recording)
    insert_rows(Recording, ("match_id", "data"), recordings)
    matches = (runner.match for runner in progress)
    rounds = ((match.rounds_played, match.seconds, match.rules_version, match.pk) for match in matches)
    update_rows(Match, ("rounds_played", "seconds", "rules_version"), rounds)
    standings = (
        (*standing, seat.pk)
        for runner, made in progress.items()
        for seat, standing in zip(runner.seats, made.standings, strict=True)
    )
    update_rows(Seat, RESULT_COLUMNS, standings)


def _store_status(resting: list[Runner]) -> None:
    now, stamp = timezone.now(), connection.ops.adapt_datetimefield_value
    for runner in resting:
        runner.match.status = STATUS[runner.state]
        runner.match.ended_at = now if runner.state is State.OVER else None
    rows = ((str(runner.match.status), stamp(runner.match.ended_at), runner.match.pk) for runner in resting)
    update_rows(Match, ("status", "ended_at"), rows)
    out_of_time = (
        (True, runner.seats[number].pk)
        for runner in resting
        for number, forfeit in runner.referee.forfeits.items()
        if forfeit.reason == OUT_OF_TIME and runner.state is State.OVER
    )
    update_rows(Seat, ("out_of_time",), out_of_time)


def _let_go(lease: Lease, runners: list[Runner]) -> None:
    if not runners:
        return
    Match.unfiltered.filter(pk__in=[runner.match.pk for runner in runners], lease=lease).update(lease=None)
    if callers := [runner.match.pk for runner in runners if not runner.match.house_only]:
        Claim.objects.filter(match__in=callers, lease=lease).delete()
    _note_how_bots_answered(runners)


def _note_how_bots_answered(runners: list[Runner]) -> None:
    latencies: dict[int, float | None] = {}
    move_times, picky, proven = {}, [], []
    for runner in runners:
        transcript = runner.referee.transcript
        for number, line in runner.lines.items():
            bot, faults = runner.seats[number].bot, runner.referee.fault_counts[number]
            if bot is None:
                continue
            # A bot is never pinged while it plays, so its answers in matches keep it marked as online.
            if number in runner.heard and number not in runner.referee.forfeits:
                latencies[bot.pk] = (
                    line.round_trip * 1000 if bot.kind == Kind.HTTP and line.round_trip else None
                )
                if bot.failed_check and not faults and runner.state is State.OVER:
                    proven.append(bot.pk)
            # A bot that has let a connection die gets a fresh one for each call from now on.
            if line.fresh_connections and faults:
                picky.append((True, bot.pk))
            if bot.kind != Kind.FILE and not runner.match.debug:
                rounds = zip(transcript.moves[:ROUNDS_SAMPLED], transcript.milliseconds, strict=False)
                if taken := [times[number] for moves, times in rounds if moves[number] is not None]:
                    move_times[bot.pk] = fmean(taken)
    presence.note_move_times(move_times)
    presence.heard_from(latencies, redraw=False)
    update_rows(Bot, ("fresh_connections",), picky)
    if proven:
        presence.note_check(Bot.objects.filter(pk__in=proven), "")
