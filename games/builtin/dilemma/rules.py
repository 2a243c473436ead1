"""The rules of the iterated prisoner's dilemma."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from games.contract import Message, Rules
from games.settings import Setting

COOPERATE, DEFECT = MOVES = ("COOPERATE", "DEFECT")
OPPOSITE = {COOPERATE: DEFECT, DEFECT: COOPERATE}
PAYOFF = {(COOPERATE, COOPERATE): 3, (COOPERATE, DEFECT): 0, (DEFECT, COOPERATE): 5, (DEFECT, DEFECT): 1}
"""By a player's own move and the other's."""
BOTH = (0, 1)

SETTINGS = (
    Setting("rounds", "Rounds at least", 200, 1, 100_000, sets_length=True),
    Setting("continuation", "Chance of one more round", 0.8, 0, 0.99, whole=False),
    Setting("noise", "Chance that a move flips", 0.05, 0, 0.5, whole=False),
)


class Position(NamedTuple):
    moves: tuple[str | None, ...]
    scores: tuple[int, ...]
    to_move: tuple[int, ...]
    rounds: int = 0
    meant: tuple[str | None, ...] = (None, None)
    """The last moves before the noise."""
    cooperated: tuple[int, ...] = (0, 0)
    peace: int = 0
    """The rounds in a row in which both have cooperated."""


class Dilemma(Rules[Position]):
    def opening(self) -> Position:
        return Position((None, None), (0, 0), BOTH)

    def legal_moves(self, state: Position, seat: int) -> Sequence[str]:
        return MOVES

    def play(self, state: Position, moves: Sequence[str]) -> Position:
        roll, settings, rounds = self.dice.random, self.settings, state.rounds + 1
        first, second = (OPPOSITE[move] if roll() < settings["noise"] else move for move in moves)
        goes_on = rounds < settings["rounds"] or roll() < settings["continuation"]
        return Position(
            (first, second),
            (state.scores[0] + PAYOFF[first, second], state.scores[1] + PAYOFF[second, first]),
            BOTH if goes_on else (),
            rounds,
            tuple(moves),
            (state.cooperated[0] + (first == COOPERATE), state.cooperated[1] + (second == COOPERATE)),
            state.peace + 1 if first == second == COOPERATE else 0,
        )

    def forfeit(self, state: Position, seats: Collection[int]) -> Position:
        """The other is paid as if both had cooperated to the end, so a broken partner costs it nothing."""
        owed = PAYOFF[COOPERATE, COOPERATE] * max(0, self.settings["rounds"] - state.rounds)
        scores = tuple(score + owed * (seat not in seats) for seat, score in enumerate(state.scores))
        return state._replace(scores=scores, to_move=())

    def details(self, state: Position) -> Message:
        return {"round": state.rounds, "last": state.moves, "cooperated": state.cooperated}

    def private(self, state: Position, seat: int) -> Message:
        """Whether a defection was meant is just what the other player must not know."""
        return {"meant": state.meant[seat]}

    def progress(self, state: Position) -> float:
        return min(1, state.rounds / int(self.settings["rounds"]))

    def moments(self, before: Position, after: Position) -> list[tuple[str, str, float]]:
        if before.peace < 3:
            return []
        return [
            ("betrayal", f"{{{seat}}} defects after {before.peace} rounds of trust", before.peace)
            if after.meant[seat] == DEFECT
            else ("slip", f"Noise makes {{{seat}}} defect after {before.peace} rounds of trust", before.peace)
            for seat in BOTH
            if after.moves[seat] == DEFECT
        ]
