"""Undoes withdrawals and the voiding of matches, the latest first.

Only finished matches come back. An unfinished one is played anew, since its seed became public when it was voided.
"""

import json
from collections.abc import Sequence

from django.db import connection
from django.db.models import Max

from arena.base.actors import Actor
from arena.base.bus import feeds
from arena.base.bus.feeds import Topic
from arena.base.database import insert_rows, update_rows
from arena.base.errors import Conflict
from arena.core.bots import policy
from arena.core.matches.lifecycle import announce
from arena.core.matches.models import Match, Status
from arena.core.tournaments import models
from arena.core.tournaments.changes import Effect, changing, counted
from arena.core.tournaments.history import ScheduledMatch, entrants_of, format_of, history_of, read_schedule
from arena.core.tournaments.models import CORRECTABLE, Entrant, Stage, Tournament, UndoStep, VoidedFixture
from arena.core.tournaments.scheduling import (
    add_to_schedule,
    advance,
    save,
    set_stage,
    unschedule,
    with_dependents,
)
from arena.core.tournaments.waiting import wait_for
from games.competition.formats.fixtures import Fixture


def remember(
    tournament: Tournament, voided: Sequence[ScheduledMatch], entrant: Entrant | None = None
) -> None:
    """Call it before voiding these fixtures, with the entrant if they go because it is withdrawn."""
    matches = tournament.all_matches
    step = tournament.undo_steps.create(
        entrant=entrant,
        last_match=matches.aggregate(last=Max("pk", default=0))["last"],
        ended_at=tournament.ended_at,
        note=tournament.note,
    )
    endings = dict(matches.finished().values_list("pk", "ended_at"))
    rows = []
    for (key, number, numbers, result), match_id, *_ in voided:
        if tournament.format_class.is_practice:
            if not result:
                continue
            # A ladder may give the key to a new fixture meanwhile.
            key = f"match {match_id}"
        ended_at = endings.get(match_id or 0)
        rows.append(
            VoidedFixture(
                step=step, key=key, round=number, numbers=numbers, match_id=match_id, ended_at=ended_at
            )
        )
    VoidedFixture.objects.bulk_create(rows)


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
        obstacles = _in_the_way(tournament, step, saved)
        lost = sum(it.status != Status.QUEUED and it.match_id is not None for it in obstacles)
        words = f"This undoes {step.title}."
        if lost:
            words += f" It voids {counted(lost)} played since, for good."
        if not preview:
            unschedule(tournament, obstacles, "The organiser undid the step that led to it.")
            _restore(tournament, step, saved)
            step.delete()
    return Effect(lost, words)


def _in_the_way(
    tournament: Tournament, step: UndoStep, saved: Sequence[VoidedFixture]
) -> list[ScheduledMatch]:
    schedule = read_schedule(tournament.fixtures.all())
    history = history_of(schedule)
    keys = set.union(
        *with_dependents(tournament, [*history, *map(_fixture, saved)], {it.key for it in saved})
    )
    if step.entrant:
        keys |= format_of(tournament, entrants_of(tournament)).dependents_of_withdrawal(
            step.entrant.number, history
        )
    if step.ended_at:
        # A tournament that was ended early has since gone on beyond that point.
        earlier = [it.fixture for it in schedule if 0 < (it.match_id or 0) <= step.last_match]
        last_round = max((it.round for it in [*earlier, *map(_fixture, saved)]), default=0)
        keys |= {
            it.fixture.key
            for it in schedule
            if (it.match_id or 0) > step.last_match or it.fixture.round > last_round
        }
    return [scheduled for scheduled in schedule if scheduled.fixture.key in keys]


def _restore(tournament: Tournament, step: UndoStep, saved: Sequence[VoidedFixture]) -> None:
    settled = [it for it in saved if it.ended_at or it.match_id is None]
    finished = {
        it.match_id: connection.ops.adapt_datetimefield_value(it.ended_at) for it in settled if it.match_id
    }
    update_rows(
        Match,
        ("status", "note", "ended_at"),
        [(Status.FINISHED.value, "", at, pk) for pk, at in finished.items()],
    )
    rows = [(tournament.pk, it.key, it.round, json.dumps(it.numbers), it.match_id) for it in settled]
    insert_rows(models.Fixture, ("tournament_id", "key", "round", "numbers", "match_id"), rows)
    announce(finished)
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
    entrants = entrants_of(tournament)
    format = format_of(tournament, entrants)
    unplayed = (format.reseat(_fixture(it)) for it in saved if it.match_id and not it.ended_at)
    add_to_schedule(
        tournament, entrants, [it for it in unplayed if it], read_schedule(tournament.fixtures.all())
    )
    save(tournament)
    advance(tournament)


def _fixture(saved: VoidedFixture) -> Fixture:
    return Fixture(saved.key, saved.round, tuple(saved.numbers))
