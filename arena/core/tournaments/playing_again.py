"""Voids results, with all that depended on them, and has them played again.

With `preview`, each operation only says what it would do.
"""

from collections.abc import Collection, Sequence
from datetime import datetime

from django.db.models import Q

from arena.base.actors import Actor
from arena.base.errors import Conflict, NotFound
from arena.base.names import listed
from arena.core.matches.models import Status
from arena.core.tournaments.changes import Effect, changing, counted
from arena.core.tournaments.history import ScheduledMatch, entrants_of, history_of, read_schedule
from arena.core.tournaments.models import CORRECTABLE, Stage, Tournament
from arena.core.tournaments.scheduling import reschedule, set_stage, with_dependents
from arena.core.tournaments.undoing import remember
from arena.core.tournaments.waiting import wait_for


def play_again(actor: Actor, tournament_id: int, match_ids: Collection[int], preview: bool = False) -> Effect:
    with changing(actor, tournament_id, "replay matches of", CORRECTABLE) as tournament:
        return _play_again(tournament, match_ids, preview)


def play_again_since(actor: Actor, tournament_id: int, since: datetime, preview: bool = False) -> Effect:
    """Plays again every match that was in play at that time or later."""
    with changing(actor, tournament_id, "replay matches of", CORRECTABLE) as tournament:
        in_play = Q(ended_at__gte=since) | Q(status__in=[Status.RUNNING, Status.PAUSED])
        if not (match_ids := set(tournament.all_matches.filter(in_play).values_list("pk", flat=True))):
            raise Conflict("No match has been in play since then.")
        return _play_again(tournament, match_ids, preview)


def play_void_again(actor: Actor, tournament_id: int, preview: bool = False) -> Effect:
    """Plays again the matches that the arena gave up on, without which the tournament cannot go on."""
    with changing(actor, tournament_id, "replay matches of", CORRECTABLE) as tournament:
        void = tournament.all_matches.filter(status=Status.VOID)
        return _play_again(tournament, set(void.values_list("pk", flat=True)), preview)


def _play_again(tournament: Tournament, match_ids: Collection[int], preview: bool) -> Effect:
    if not match_ids:
        raise Conflict("There is no match to replay.")
    schedule = read_schedule(tournament.fixtures.all())
    key_of = {scheduled.match_id: scheduled.fixture.key for scheduled in schedule}
    if strangers := [match_id for match_id in match_ids if match_id not in key_of]:
        raise NotFound(f"Match {strangers[0]} is not in {tournament.name}, or was replayed already.")
    again, dropped = with_dependents(tournament, history_of(schedule), {key_of[pk] for pk in match_ids})
    practice = tournament.format_class.is_practice
    if practice:
        again, dropped = set(), again
    voided = [it for it in schedule if it.fixture.key in again or it.fixture.key in dropped]
    effect = _effect(tournament, len(set(match_ids)), voided, again)
    if not preview:
        if any(scheduled.fixture.result for scheduled in voided):
            remember(tournament, voided)
        if not practice:
            wait_for(tournament, {number for scheduled in voided for number in scheduled.fixture.entrants})
            if tournament.status == Stage.FINISHED:
                set_stage(tournament, Stage.RUNNING)
        reschedule(tournament, schedule, again, dropped, "The organiser voided it.")
    return effect


def _effect(tournament: Tournament, chosen: int, voided: Sequence[ScheduledMatch], again: set[str]) -> Effect:
    count = sum(scheduled.match_id is not None for scheduled in voided)
    sentences = [f"This voids {counted(count)}."]
    if count > chosen:
        sentences[0] = (
            f"This voids {counted(count)}: {chosen:,} chosen, and {count - chosen:,} that depended on that."
        )
    if tournament.format_class.is_practice:
        return Effect(count, f"{sentences[0]} A ladder plays no match again: the result just stops counting.")
    gone = {it.number: it.name for it in entrants_of(tournament) if it.withdrawal}
    seatings = [scheduled.fixture.entrants for scheduled in voided if scheduled.fixture.key in again]
    if missing := sorted({gone[number] for numbers in seatings for number in numbers if number in gone}):
        sentences.append(
            f"{listed(missing)} withdrew and will not play again: "
            f"{tournament.format_class.without_an_opponent}."
        )
    if count > chosen or any(gone.keys().isdisjoint(numbers) for numbers in seatings):
        sentences.append("Play goes on from there, as soon as the bots are online.")
    return Effect(count, " ".join(sentences))
