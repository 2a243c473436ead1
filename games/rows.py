"""A match as rows, one for each seat in each round: the shape that spreadsheets and pandas like."""

from collections.abc import Iterator, Sequence
from typing import Any

from games.contract import State
from games.referee import Referee
from games.transcript import Transcript

ROUND_COLUMNS = ("round", "seat", "name", "move", "gain", "score", "fault", "milliseconds")


def round_rows(
    referee: Referee, states: Iterator[State], transcript: Transcript, names: Sequence[str]
) -> Iterator[tuple[Any, ...]]:
    """`states` are those of a fresh referee that rebuilds the transcript. A seat that waited has no move or time."""
    faults = {(fault.round, fault.seat): fault.kind for fault in transcript.faults if fault.phase == "move"}
    times, before = transcript.milliseconds, referee.state
    for number, state in enumerate(states, 1):
        moves, scores = referee.shown_moves(state), state.scores
        taken = times[number - 1] if number <= len(times) else None
        asked = set(before.to_move) if taken else ()
        for seat, name in enumerate(names):
            gain, fault = scores[seat] - before.scores[seat], faults.get((number, seat)) if faults else None
            milliseconds = taken[seat] if taken and seat in asked else None
            yield number, seat, name, moves[seat], gain, scores[seat], fault, milliseconds
        before = state
