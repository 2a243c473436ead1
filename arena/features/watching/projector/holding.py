"""Keeps a knockout's matches unplayed until the wall gets to them, so that there is no result to give away."""

from collections.abc import Collection

from arena.base.database import exclusive
from arena.base.limits import FASTEST_PACE
from arena.core.tournaments.history import find_tournament, format_of
from arena.core.tournaments.models import Tournament
from arena.core.tournaments.scheduling import save
from arena.core.tournaments.waiting import update_holds
from arena.features.watching.projector.models import Remote
from games.competition.formats.elimination import Elimination
from games.registry import get_game
from games.typical import typical_match

SECONDS_A_LIVE_MATCH = 30


def hold(tournament: Tournament, **_: object) -> None:
    """Applies the remote's switches to a tournament. Call it inside `exclusive()`."""
    format, remote = format_of(tournament), Remote.of(tournament.event)
    if not isinstance(format, Elimination) or tournament.command_lease:
        return
    tournament.held_ties = [
        slot.key
        for slot in format.slots()
        if remote.round_by_round or (remote.hold_before_final and format.is_for_the_title(slot))
    ]
    save(tournament)
    update_holds(tournament)


def release(tournament: Tournament, match_ids: Collection[int]) -> None:
    """In a tournament that is played flat out, they get a pace that a room can follow."""
    usual_rounds = typical_match(tournament.game, tournament.settings, 2).rounds
    pace = min(max(get_game(tournament.game).pace, usual_rounds / SECONDS_A_LIVE_MATCH), FASTEST_PACE)
    with exclusive():
        tournament = find_tournament(tournament.pk)
        tournament.fixtures.filter(match__in=match_ids).update(released=True)
        tournament.matches.filter(pk__in=match_ids).update(pace=tournament.pace or pace)
        update_holds(tournament)
