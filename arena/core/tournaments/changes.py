"""The checks before any change to a tournament: that the organiser asks, and that its stage allows it."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from typing import NamedTuple

from arena.base.actors import Actor
from arena.base.database import exclusive
from arena.base.errors import Conflict
from arena.core.tournaments.history import find_tournament
from arena.core.tournaments.models import Stage, Tournament

STAGE_WORDS = {
    Stage.DRAFT: "has not started",
    Stage.SIGN_UP: "is taking sign-ups",
    Stage.READY_CHECK: "is holding its ready check",
    Stage.RUNNING: "is running",
    Stage.PAUSED: "is paused",
    Stage.FINISHED: "is finished",
    Stage.CANCELLED: "was cancelled",
}


class Effect(NamedTuple):
    """What a change does to matches, for the organiser to read before agreeing to it."""

    voided: int
    words: str


def counted(matches: int) -> str:
    return f"{matches:,} match{'es' * (matches != 1)}"


@contextmanager
def changing(
    actor: Actor, tournament_id: int, action: str, stages: Collection[Stage]
) -> Iterator[Tournament]:
    """Yields the tournament under the lock. `action` completes "Cannot ... a tournament"."""
    actor.require_organiser(f"{action} a tournament")
    with exclusive():
        tournament = find_tournament(tournament_id)
        if tournament.status not in stages:
            raise Conflict(f"Cannot {action} a tournament that {STAGE_WORDS[Stage(tournament.status)]}.")
        yield tournament
