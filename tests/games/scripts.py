"""Plays matches from a script, for the tests of the rules."""

from hypothesis import settings

from games.faults import Failure, FaultKind
from games.referee import Referee
from games.registry import get_game

TIMEOUT = Failure(FaultKind.TIMEOUT, "No reply in time.")

seeded = settings(derandomize=True, deadline=None, database=None, max_examples=25)


def new_referee(slug, seats=2, **given):
    game = get_game(slug)
    return Referee(game, game.read_settings(given), seats)


def play(referee, *rounds):
    """Plays the rounds. `None` from a seat that was asked is a faulted move."""
    for moves in rounds:
        assert not referee.over
        for seat in referee.to_move:
            if moves[seat] is None:
                referee.fault(seat, "move", 0.0, TIMEOUT)
        referee.resolve(tuple(moves))
    return referee


def match(slug, *rounds, **given):
    return play(new_referee(slug, len(rounds[0]), **given), *rounds)


def last_frame(referee):
    return referee.recent_frames()[-1]
