"""The rules of RSPLS."""

from collections.abc import Sequence
from typing import NamedTuple

from games.contract import Message
from games.settings import Setting
from games.throwing.rules import BOTH, DuelRules

ROCK, PAPER, SCISSORS, LIZARD, SPOCK = MOVES = ("ROCK", "PAPER", "SCISSORS", "LIZARD", "SPOCK")

VERBS = {
    (SCISSORS, PAPER): "cuts",
    (PAPER, ROCK): "covers",
    (ROCK, LIZARD): "crushes",
    (LIZARD, SPOCK): "poisons",
    (SPOCK, SCISSORS): "smashes",
    (SCISSORS, LIZARD): "decapitates",
    (LIZARD, PAPER): "eats",
    (PAPER, SPOCK): "disproves",
    (SPOCK, ROCK): "vaporizes",
    (ROCK, SCISSORS): "crushes",
}
BEATS = {move: tuple(loser for winner, loser in VERBS if winner == move) for move in MOVES}

MOST_TIES_IN_A_ROW = 100

SETTINGS = (Setting("best_of", "Best of", 5, 1, 10_001, sets_length=True),)


class Position(NamedTuple):
    moves: tuple[str | None, ...]
    scores: tuple[int, ...]
    to_move: tuple[int, ...]
    ties_in_a_row: int
    forfeited: tuple[int, ...] = ()


class Rpsls(DuelRules[Position]):
    beats = BEATS
    briefed = {"bestOf": "best_of"}

    def opening(self) -> Position:
        return Position((None, None), (0, 0), BOTH, 0)

    def play(self, state: Position, moves: Sequence[str | None]) -> Position:
        first, second = moves
        winner = self.winner(first, second)
        if winner is None:
            ties = state.ties_in_a_row + 1
            return Position((first, second), state.scores, BOTH if ties < MOST_TIES_IN_A_ROW else (), ties)
        scores = state.scores[0] + 1 - winner, state.scores[1] + winner
        best_of = self.settings["best_of"]
        goes_on = 2 * scores[winner] <= best_of and scores[0] + scores[1] < best_of
        return Position((first, second), scores, BOTH if goes_on else (), 0)

    def score_by_forfeit(self, state: Position, seat: int) -> int:
        return int(self.settings["best_of"]) // 2 + 1

    def progress(self, state: Position) -> float:
        return max(state.scores) / self.score_by_forfeit(state, 0)

    def details(self, state: Position) -> Message:
        winner = self.winner(*state.moves)
        rule = None
        if winner is not None:
            won, lost = state.moves[winner], state.moves[1 - winner]
            if won and lost:
                rule = f"{won.lower()} {VERBS[won, lost]} {lost.lower()}"
        return {"winner": winner, "rule": rule}
