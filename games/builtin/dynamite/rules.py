"""The rules of Dynamite."""

from collections.abc import Sequence
from typing import NamedTuple

from games.contract import Message
from games.settings import Setting, Settings
from games.throwing.rules import BOTH, DuelRules

ROCK, PAPER, SCISSORS, DYNAMITE, WATERBOMB = MOVES = ("ROCK", "PAPER", "SCISSORS", "DYNAMITE", "WATERBOMB")

BEATS = {
    ROCK: (SCISSORS, WATERBOMB),
    PAPER: (ROCK, WATERBOMB),
    SCISSORS: (PAPER, WATERBOMB),
    DYNAMITE: (ROCK, PAPER, SCISSORS),
    WATERBOMB: (DYNAMITE,),
}

SETTINGS = (
    Setting("points_to_win", "Points to win", 1000, 1, 50_000, sets_length=True, limited_by="max_rounds"),
    Setting("max_rounds", "Most rounds", 2000, 1, 100_000, sets_length=True),
    Setting("dynamite_count", "Dynamite each", 100, 0, 100_000, sets_length=True),
)


class Position(NamedTuple):
    moves: tuple[str | None, ...]
    scores: tuple[int, ...]
    to_move: tuple[int, ...]
    rounds: int
    dynamite: tuple[int, ...]
    stake: int
    """What the next round is worth."""
    pot: int
    """What the last round was worth."""
    submitted: tuple[str | None, ...]
    forfeited: tuple[int, ...] = ()


class Dynamite(DuelRules[Position]):
    beats = BEATS
    briefed = {"pointsToWin": "points_to_win", "maxRounds": "max_rounds", "dynamiteCount": "dynamite_count"}

    def __init__(self, settings: Settings, seats: int) -> None:
        super().__init__(settings, seats)
        self.target: int = settings["points_to_win"]
        self.max_rounds: int = settings["max_rounds"]

    def opening(self) -> Position:
        sticks = self.settings["dynamite_count"]
        return Position((None, None), (0, 0), BOTH, 0, (sticks, sticks), 1, 0, (None, None))

    def play(self, state: Position, moves: Sequence[str | None]) -> Position:
        _, scores, _, rounds, dynamite, pot, _, _, _ = state
        first, second = moves[0] or WATERBOMB, moves[1] or WATERBOMB
        if first == DYNAMITE or second == DYNAMITE:
            first, first_left = _spend(first, dynamite[0])
            second, second_left = _spend(second, dynamite[1])
            dynamite = first_left, second_left
        if first == second:
            stake = pot + 1
        else:
            stake = 1
            scores = (scores[0] + pot, scores[1]) if second in BEATS[first] else (scores[0], scores[1] + pot)
        rounds += 1
        to_move = BOTH if scores[0] < self.target > scores[1] and rounds < self.max_rounds else ()
        return Position((first, second), scores, to_move, rounds, dynamite, stake, pot, tuple(moves))

    def score_by_forfeit(self, state: Position, seat: int) -> int:
        return self.target

    def merits(self, state: Position) -> Sequence[int]:
        out_of_rounds = not state.to_move and not state.forfeited and max(state.scores) < self.target
        return (0, 0) if out_of_rounds else super().merits(state)

    def progress(self, state: Position) -> float:
        return max(max(state.scores) / self.target, state.rounds / self.max_rounds)

    def details(self, state: Position) -> Message:
        return {
            "winner": self.winner(*state.moves),
            "pot": state.pot,
            "stake": state.stake,
            "dynamite": state.dynamite,
            "substituted": [
                sent == DYNAMITE != scored for sent, scored in zip(state.submitted, state.moves, strict=True)
            ],
        }

    def moments(self, before: Position, after: Position) -> list[tuple[str, str, float]]:
        found = super().moments(before, after)
        if after.pot > 1 and (winner := self.winner(*after.moves)) is not None:
            found.append(("pot", f"{{{winner}}} takes a pot of {after.pot}", after.pot))
        found += [
            ("last-dynamite", f"{{{seat}}} throws its last dynamite", 1)
            for seat in BOTH
            if before.dynamite[seat] and not after.dynamite[seat]
        ]
        return found


def _spend(move: str, left: int) -> tuple[str, int]:
    if move != DYNAMITE:
        return move, left
    return (DYNAMITE, left - 1) if left else (WATERBOMB, 0)
