"""Voids results, with all that depended on them, and has them played again."""

from collections.abc import Collection, Sequence
from datetime import datetime

from arena.base.actors import Actor
from arena.base.errors import Conflict, NotFound
from arena.core.matches.models import OPEN, Status
from arena.core.tournaments.changes import changing
from arena.core.tournaments.history import Booking, entrants_of, format_of, history_of, read_bookings
from arena.core.tournaments.models import UNDER_WAY, Stage, Tournament
from arena.core.tournaments.scheduling import advance, book, meetings_are_chained, save, set_stage, unbook

REPLAYABLE = (*UNDER_WAY, Stage.FINISHED)


def replay(actor: Actor, tournament_id: int, match_ids: Collection[int]) -> int:
    """Returns how many matches were voided, dependents included."""
    with changing(actor, tournament_id, "replay matches of", REPLAYABLE) as tournament:
        return replay_matches(tournament, match_ids)


def replay_since(actor: Actor, tournament_id: int, since: datetime) -> int:
    """All that were in play at that time or later."""
    with changing(actor, tournament_id, "replay matches of", REPLAYABLE) as tournament:
        in_play = [status for status in OPEN if status != Status.QUEUED]
        matches = tournament.matches_with_sealed.filter(
            ended_at__gte=since
        ) | tournament.matches_with_sealed.filter(status__in=in_play)
        if not (match_ids := set(matches.values_list("pk", flat=True))):
            raise Conflict("No match has been in play since then.")
        return replay_matches(tournament, match_ids)


def replay_void(actor: Actor, tournament_id: int) -> int:
    """Those that the arena gave up on, for which the tournament waits."""
    with changing(actor, tournament_id, "replay matches of", REPLAYABLE) as tournament:
        void = tournament.matches_with_sealed.filter(status=Status.VOID)
        return replay_matches(tournament, set(void.values_list("pk", flat=True)))


def replay_matches(tournament: Tournament, match_ids: Collection[int]) -> int:
    if not match_ids:
        raise Conflict("There is no match to replay.")
    bookings = read_bookings(tournament.fixtures.all())
    key_of = {booking.match_id: booking.fixture.key for booking in bookings}
    if strangers := [match_id for match_id in match_ids if match_id not in key_of]:
        raise NotFound(f"Match {strangers[0]} is not in {tournament.name}, or was replayed already.")
    again, dropped = _affected(tournament, bookings, {key_of[match_id] for match_id in match_ids})
    if tournament.format_class.is_practice:
        # It makes its own next matches, and has no result to wait for.
        again, dropped = set(), again
    elif tournament.status == Stage.FINISHED:
        set_stage(tournament, Stage.RUNNING)
    return play_again(tournament, bookings, again, dropped, "The organiser voided it, to be played again.")


def play_again(
    tournament: Tournament, bookings: Sequence[Booking], again: set[str], dropped: set[str], why: str
) -> int:
    """Books anew, among those still in, the fixtures with the keys `again`. The format remakes the `dropped`."""
    entrants = entrants_of(tournament)
    format = format_of(tournament, entrants)
    undone = again | dropped
    voided = [booking for booking in bookings if booking.fixture.key in undone]
    unbook(tournament, voided, why)
    reseated = (format.reseat(booking.fixture) for booking in voided if booking.fixture.key in again)
    kept = [booking for booking in bookings if booking.fixture.key not in undone]
    book(tournament, entrants, [fixture for fixture in reseated if fixture], kept)
    save(tournament)
    advance(tournament)
    return sum(booking.match_id is not None for booking in voided)


def _affected(
    tournament: Tournament, bookings: Sequence[Booking], keys: set[str]
) -> tuple[set[str], set[str]]:
    """The fixtures to play again as they are, and those whose very pairing is now in doubt."""
    history = history_of(bookings)
    if meetings_are_chained(tournament):
        pairs = set()
        for fixture in history:
            if fixture.key in keys or frozenset(fixture.entrants) in pairs:
                pairs.add(frozenset(fixture.entrants))
                keys.add(fixture.key)
    dropped = format_of(tournament, entrants_of(tournament)).dependents(keys, history)
    return keys - dropped, dropped
