"""Voids results and has them played again, and undoes that or a withdrawal, the latest first.

With `preview`, each operation only says what it would do. Only finished matches come back by an undo. An unfinished
one is played anew, since its seed became public when it was voided.
"""

import json
from collections.abc import Collection, Sequence
from datetime import datetime

from django.db import connection
from django.db.models import Max, Q

from arena.base.actors import Actor
from arena.base.bus import feeds
from arena.base.bus.feeds import Topic
from arena.base.database import insert_rows, update_rows
from arena.base.errors import Conflict, NotFound
from arena.base.names import listed
from arena.core.bots import policy
from arena.core.matches.lifecycle import announce
from arena.core.matches.models import Match, Status
from arena.core.tournaments import models, scheduling
from arena.core.tournaments.changes import Effect, changing, counted
from arena.core.tournaments.history import ScheduledMatch, entrants_of, format_of, history_of, schedule_of
from arena.core.tournaments.models import CORRECTABLE, Entrant, Stage, Tournament, UndoStep, VoidedFixture
from arena.core.tournaments.scheduling import FIXTURE_COLUMNS, reschedule, set_stage, unschedule
from arena.core.tournaments.waiting import wait_for
from games.competition.formats.fixtures import Fixture, History


def play_again(
    actor: Actor, tournament_id: int, which: Collection[int] | datetime | None = None, preview: bool = False
) -> Effect:
    """The matches with these ids, or all that were in play at a time or later, or else the void ones."""
    with changing(actor, tournament_id, "replay matches of", CORRECTABLE) as tournament:
        schedule, practice = schedule_of(tournament), tournament.format_class.is_practice
        chosen = _chosen_keys(tournament, schedule, which)
        again, dropped = _with_dependents(tournament, history_of(schedule), chosen)
        voided = [it for it in schedule if it.fixture.key in again or it.fixture.key in dropped]
        replayed = [it.fixture for it in voided if it.fixture.key in again and not practice]
        effect = _effect(tournament, len(chosen), sum(it.match_id is not None for it in voided), replayed)
        if not preview:
            if any(scheduled.fixture.result for scheduled in voided):
                remember(tournament, voided)
            if not practice:
                wait_for(tournament, {number for it in voided for number in it.fixture.entrants})
                if tournament.status == Stage.FINISHED:
                    set_stage(tournament, Stage.RUNNING)
            unschedule(tournament, voided, "The organiser voided it.")
            reschedule(tournament, replayed)
    return effect


def _chosen_keys(
    tournament: Tournament, schedule: Sequence[ScheduledMatch], which: Collection[int] | datetime | None
) -> set[str]:
    if which is None:
        which = [it.match_id for it in schedule if it.match_id and it.status == Status.VOID]
    elif isinstance(which, datetime):
        in_play = Q(ended_at__gte=which) | Q(status__in=[Status.RUNNING, Status.PAUSED])
        if not (which := list(tournament.all_matches.filter(in_play).values_list("pk", flat=True))):
            raise Conflict("No match has been in play since then.")
    if not which:
        raise Conflict("There is no match to replay.")
    key_of = {scheduled.match_id: scheduled.fixture.key for scheduled in schedule}
    if strangers := [match_id for match_id in which if match_id not in key_of]:
        raise NotFound(f"Match {strangers[0]} is not in {tournament.name}, or was replayed already.")
    return {key_of[match_id] for match_id in which}


def _effect(tournament: Tournament, chosen: int, count: int, replayed: Sequence[Fixture]) -> Effect:
    format, words = tournament.format_class, f"This voids {counted(count)}"
    words += f": {chosen:,} chosen, and {count - chosen:,} that depended on that." if count > chosen else "."
    if format.is_practice:
        return Effect(count, f"{words} A ladder plays no match again: the result just stops counting.")
    gone = {it.number: it.name for it in entrants_of(tournament) if it.withdrawal}
    if missing := sorted({gone[number] for it in replayed for number in it.entrants if number in gone}):
        words += f" {listed(missing)} withdrew and will not play again: {format.without_an_opponent}."
    if count > chosen or any(gone.keys().isdisjoint(it.entrants) for it in replayed):
        words += " Play goes on from there, as soon as the bots are online."
    return Effect(count, words)


def _with_dependents(tournament: Tournament, history: History, keys: set[str]) -> tuple[set[str], set[str]]:
    """What voiding these takes: the fixtures to play again as they are, and those whose pairing is then in doubt."""
    keys, pairs = set(keys), set()
    for fixture in history if scheduling.meetings_are_chained(tournament) else ():
        if fixture.key in keys or frozenset(fixture.entrants) in pairs:
            pairs.add(frozenset(fixture.entrants))
            keys.add(fixture.key)
    dropped = format_of(tournament).dependents(keys, history)
    return keys - dropped, dropped


def remember(tournament: Tournament, voided: Sequence[ScheduledMatch], leaver: Entrant | None = None) -> None:
    """Call it before voiding these fixtures, with the entrant if they go because it is withdrawn."""
    matches, practice = tournament.all_matches, tournament.format_class.is_practice
    step = tournament.undo_steps.create(
        entrant=leaver,
        last_match=matches.aggregate(last=Max("pk", default=0))["last"],
        ended_at=tournament.ended_at,
        note=tournament.note,
    )
    endings = dict(matches.finished().values_list("pk", "ended_at"))
    VoidedFixture.objects.bulk_create(
        VoidedFixture(
            step=step,
            # A ladder may give the key to a new fixture meanwhile.
            key=f"match {match_id}" if practice else key,
            round=number,
            numbers=numbers,
            match_id=match_id,
            ended_at=endings.get(match_id or 0),
        )
        for (key, number, numbers, result), match_id, *_ in voided
        if result or not practice
    )


def next_to_undo(tournament: Tournament) -> UndoStep | None:
    steps = tournament.undo_steps.select_related("entrant__bot").order_by("-pk")
    # A bot that has been banned or retired since cannot come back, which must not block the steps before.
    possible = (step for step in steps if not (step.entrant and policy.why_barred(step.entrant.bot)))
    return next(possible, None) if tournament.status in CORRECTABLE else None


def undo(actor: Actor, tournament_id: int, step_id: int, preview: bool = False) -> Effect:
    """The step is named, so that a second press does not undo the one before it."""
    with changing(actor, tournament_id, "undo a step of", CORRECTABLE) as tournament:
        step = next_to_undo(tournament)
        if step is None or step.pk != step_id:
            raise Conflict("That is undone already, or a later step must be undone first.")
        saved = list(step.fixtures.order_by("pk"))
        obstacles = _in_the_way(tournament, step, [*map(_fixture, saved)])
        lost = sum(it.status != Status.QUEUED and it.match_id is not None for it in obstacles)
        words = f"This undoes {step.title}."
        if lost:
            words += f" It voids {counted(lost)} played since, for good."
        if not preview:
            unschedule(tournament, obstacles, "The organiser undid the step that led to it.")
            _restore(tournament, step, saved)
            step.delete()
    return Effect(lost, words)


def _in_the_way(tournament: Tournament, step: UndoStep, saved: Sequence[Fixture]) -> list[ScheduledMatch]:
    schedule = schedule_of(tournament)
    history = history_of(schedule)
    keys = set.union(*_with_dependents(tournament, [*history, *saved], {it.key for it in saved}))
    if step.entrant:
        keys |= format_of(tournament).dependents_of_withdrawal(step.entrant.number, history)
    if step.ended_at:
        # A tournament that was ended early has since gone on beyond that point.
        earlier = [it.fixture for it in schedule if 0 < (it.match_id or 0) <= step.last_match]
        last_round = max((it.round for it in [*earlier, *saved]), default=0)
        keys |= {it.key for it in history if it.round > last_round}
        keys |= {it.fixture.key for it in schedule if (it.match_id or 0) > step.last_match}
    return [scheduled for scheduled in schedule if scheduled.fixture.key in keys]


def _restore(tournament: Tournament, step: UndoStep, saved: Sequence[VoidedFixture]) -> None:
    settled = [it for it in saved if it.ended_at or it.match_id is None]
    as_stored = connection.ops.adapt_datetimefield_value
    ends = [(Status.FINISHED.value, "", as_stored(it.ended_at), it.match_id) for it in saved if it.ended_at]
    update_rows(Match, ("status", "note", "ended_at"), ends)
    rows = [(tournament.pk, it.key, it.round, json.dumps(it.numbers), it.match_id) for it in settled]
    insert_rows(models.Fixture, FIXTURE_COLUMNS, rows)
    announce(it.match_id for it in settled if it.match_id)
    feeds.changed(Topic.RATINGS)
    if step.ended_at:
        set_stage(tournament, Stage.FINISHED, step.note)
        tournament.ended_at = step.ended_at
    elif tournament.status == Stage.FINISHED and not tournament.format_class.is_practice:
        set_stage(tournament, Stage.RUNNING)
    if step.entrant:
        tournament.entrants.filter(pk=step.entrant.pk).update(withdrawal=0)
        if not tournament.format_class.is_practice:
            wait_for(tournament, [step.entrant.number])
    reschedule(tournament, [_fixture(it) for it in saved if it.match_id and not it.ended_at])


def _fixture(saved: VoidedFixture) -> Fixture:
    return Fixture(saved.key, saved.round, tuple(saved.numbers))
