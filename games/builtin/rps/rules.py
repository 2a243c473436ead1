"""The rules of rock, paper, scissors."""

from collections.abc import Sequence
from typing import NamedTuple

from games.contract import Message
from games.settings import Setting
from games.throwing.rules import BOTH, DuelRules

BEATS = {"ROCK": ("SCISSORS",), "PAPER": ("ROCK",), "SCISSORS": ("PAPER",)}
MOVES = tuple(BEATS)

SETTINGS = (Setting("throws", "Throws", 1000, 1, 100_000, sets_length=True),)


class Position(NamedTuple):
    moves: tuple[str | None, ...]
    scores: tuple[int, ...]
    to_move: tuple[int, ...]
    throws_left: int
    forfeited: tuple[int, ...] = ()


class Rps(DuelRules[Position]):
    beats = BEATS
    briefed = {"throws": "throws"}

    def opening(self) -> Position:
        return Position((None, None), (0, 0), BOTH, self.settings["throws"])

    def play(self, state: Position, moves: Sequence[str | None]) -> Position:
        winner = self.winner(*moves)
        scores = state.scores[0] + (winner == 0), state.scores[1] + (winner == 1)
        left = state.throws_left - 1
        return Position(tuple(moves), scores, BOTH if left else (), left)

    def score_by_forfeit(self, state: Position, seat: int) -> int:
        """Every throw still to come, which is the most that playing on could have given."""
        return state.scores[seat] + state.throws_left

    def progress(self, state: Position) -> float:
        return 1 - state.throws_left / int(self.settings["throws"])

    def details(self, state: Position) -> Message:
        return {"winner": self.winner(*state.moves), "throws_left": state.throws_left}
