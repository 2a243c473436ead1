"""Voids results, with all that depended on them, and has them played again."""

from collections.abc import Collection, Sequence
from datetime import datetime

from arena.base.actors import Actor
from arena.base.errors import Conflict, NotFound
from arena.core.matches.models import OPEN, Status
from arena.core.tournaments.changes import changing
from arena.core.tournaments.history import ScheduledMatch, entrants_of, format_of, history_of, read_schedule
from arena.core.tournaments.models import UNDER_WAY, Stage, Tournament
from arena.core.tournaments.scheduling import (
    add_to_schedule,
    advance,
    meetings_are_chained,
    save,
    set_stage,
    unschedule,
)

CAN_PLAY_AGAIN = (*UNDER_WAY, Stage.FINISHED)


def play_again(actor: Actor, tournament_id: int, match_ids: Collection[int]) -> int:
    """Returns how many matches were voided, dependents included."""
    with changing(actor, tournament_id, "replay matches of", CAN_PLAY_AGAIN) as tournament:
        return _play_again(tournament, match_ids)


def play_again_since(actor: Actor, tournament_id: int, since: datetime) -> int:
    """Plays again every match that was in play at that time or later."""
    with changing(actor, tournament_id, "replay matches of", CAN_PLAY_AGAIN) as tournament:
        in_play = [status for status in OPEN if status != Status.QUEUED]
        matches = tournament.matches_with_sealed.filter(
            ended_at__gte=since
        ) | tournament.matches_with_sealed.filter(status__in=in_play)
        if not (match_ids := set(matches.values_list("pk", flat=True))):
            raise Conflict("No match has been in play since then.")
        return _play_again(tournament, match_ids)


def play_void_again(actor: Actor, tournament_id: int) -> int:
    """Plays again the matches that the arena gave up on, without which the tournament cannot go on."""
    with changing(actor, tournament_id, "replay matches of", CAN_PLAY_AGAIN) as tournament:
        void = tournament.matches_with_sealed.filter(status=Status.VOID)
        return _play_again(tournament, set(void.values_list("pk", flat=True)))


def _play_again(tournament: Tournament, match_ids: Collection[int]) -> int:
    if not match_ids:
        raise Conflict("There is no match to replay.")
    schedule = read_schedule(tournament.fixtures.all())
    key_of = {scheduled.match_id: scheduled.fixture.key for scheduled in schedule}
    if strangers := [match_id for match_id in match_ids if match_id not in key_of]:
        raise NotFound(f"Match {strangers[0]} is not in {tournament.name}, or was replayed already.")
    again, dropped = _affected(tournament, schedule, {key_of[match_id] for match_id in match_ids})
    if tournament.format_class.is_practice:
        # A ladder makes its own next matches, and has no result to wait for.
        again, dropped = set(), again
    elif tournament.status == Stage.FINISHED:
        set_stage(tournament, Stage.RUNNING)
    return reschedule(tournament, schedule, again, dropped, "The organiser voided it, to be played again.")


def reschedule(
    tournament: Tournament, schedule: Sequence[ScheduledMatch], again: set[str], dropped: set[str], why: str
) -> int:
    """Voids both sets of fixtures. Those in `again` get a new match, and the format pairs the `dropped` anew."""
    entrants = entrants_of(tournament)
    format = format_of(tournament, entrants)
    undone = again | dropped
    voided = [scheduled for scheduled in schedule if scheduled.fixture.key in undone]
    unschedule(tournament, voided, why)
    reseated = (format.reseat(scheduled.fixture) for scheduled in voided if scheduled.fixture.key in again)
    kept = [scheduled for scheduled in schedule if scheduled.fixture.key not in undone]
    add_to_schedule(tournament, entrants, [fixture for fixture in reseated if fixture], kept)
    save(tournament)
    advance(tournament)
    return sum(scheduled.match_id is not None for scheduled in voided)


def _affected(
    tournament: Tournament, schedule: Sequence[ScheduledMatch], keys: set[str]
) -> tuple[set[str], set[str]]:
    """The fixtures to play again as they are, and those whose very pairing is now in doubt."""
    history = history_of(schedule)
    if meetings_are_chained(tournament):
        pairs = set()
        for fixture in history:
            if fixture.key in keys or frozenset(fixture.entrants) in pairs:
                pairs.add(frozenset(fixture.entrants))
                keys.add(fixture.key)
    dropped = format_of(tournament, entrants_of(tournament)).dependents(keys, history)
    return keys - dropped, dropped
