"""A game as numbers, for learning libraries: an action for each move, and a vector for what a seat can see."""

from collections.abc import Iterator, Sequence
from typing import Any

import orjson

from games.contract import Game, Move
from games.errors import BrokenGame, Refusal
from games.referee import Referee
from games.settings import Settings
from games.table import Table

ROUNDS_SEEN = 3
MOST_MARKED_MOVES = 64
"""With more moves than this, a past move is its action's number and not one mark among zeros."""
SAMPLE_MATCHES, SAMPLE_ROUNDS = 3, 50


class Encoder:
    def __init__(self, game: Game, settings: Settings, seats: int) -> None:
        opening = Referee(game, settings, seats)
        rules = opening.rules
        legal = (move for seat in opening.to_move for move in rules.legal_moves(opening.state, seat) or ())
        self.moves: Sequence[Move] = (
            rules.possible_moves() or game.protocol.moves or list({_key(it): it for it in legal}.values())
        )
        if not self.moves:
            raise Refusal(f"{game.title} does not list its moves: its rules need `possible_moves`.")
        self._legend = game.legend
        self._numbers = {_key(move): number for number, move in enumerate(self.moves)}
        self._plain = {move: number for number, move in enumerate(self.moves) if type(move) in (str, int)}
        # A position may grow, as a pile of cards does, so its room is measured in a few random matches.
        self.size = 0
        for seed in range(SAMPLE_MATCHES):
            house = dict.fromkeys(range(seats), game.house_bots["random"])
            table = Table(game, settings, [""] * seats, house, seed)
            for _ in range(SAMPLE_ROUNDS):
                self.size = max(self.size, len(self._unpadded(table.referee, 0)))
                table.play_on(1)

    def actions(self, referee: Referee, seat: int) -> Sequence[int]:
        """The legal ones. A seat whose turn it is not has none."""
        if seat not in referee.to_move:
            return []
        allowed = referee.rules.legal_moves(referee.state, seat)
        if allowed is None:
            return list(range(len(self.moves)))
        try:
            return [self._numbers[_key(move)] for move in allowed]
        except KeyError as error:
            raise BrokenGame(f"`possible_moves` must list the legal move {error.args[0].decode()}.") from None

    def features(self, referee: Referee, seat: int) -> list[float]:
        found = self._unpadded(referee, seat)
        return found[: self.size] + [0.0] * (self.size - len(found))

    def fits(self, referee: Referee, seat: int) -> bool:
        """Whether `features` has room for all of this position."""
        return len(self._unpadded(referee, seat)) <= self.size

    def _unpadded(self, referee: Referee, seat: int) -> list[float]:
        rules, state = referee.rules, referee.state
        if (own := rules.features(state, seat)) is not None:
            return list(own)
        own_first = [(seat + step) % rules.seats for step in range(rules.seats)]
        found: list[float] = []
        recent = list(referee.recent)[::-1]
        for age in range(ROUNDS_SEEN):
            then = recent[min(age, len(recent) - 1)]
            shown = rules.public_moves(then)
            for each in own_first:
                found += self._past_move(then.moves[seat] if each == seat else shown[each])
        found += [state.scores[each] for each in own_first]
        found.append(seat)
        planes = [
            str(mark.marks[each])
            for mark in self._legend
            for each in (own_first if len(mark.marks) > 1 else [0])
        ]
        return [*found, *self._flattened([rules.details(state), rules.private(state, seat)], planes)]

    def _past_move(self, move: Move) -> list[float]:
        number = self._number(move)
        if len(self.moves) > MOST_MARKED_MOVES:
            return [number + 1]
        marks = [0.0] * len(self.moves)
        if number >= 0:
            marks[number] = 1
        return marks

    def _number(self, move: Move) -> int:
        """Its action, or -1."""
        return self._plain.get(move, -1) if type(move) in (str, int) else self._numbers.get(_key(move), -1)

    def _flattened(self, value: Any, planes: Sequence[str]) -> Iterator[float]:
        """Every number in a JSON value. A word counts as its action's number, and anything else as -1.

        A grid of marks gives a plane of ones and zeros for each of `planes`, or without any, each mark's code point.
        """
        if cells := self._cells(value):
            yield from (cell == mark for mark in planes for cell in cells) if planes else map(ord, cells)
        elif isinstance(value, dict | list | tuple):
            for part in value.values() if isinstance(value, dict) else value:
                yield from self._flattened(part, planes)
        else:
            yield value if isinstance(value, int | float) else self._number(value)

    def _cells(self, rows: Any) -> list[str]:
        """The marks of a grid: rows of one length, each a text that is no move or a list of single characters."""
        if not isinstance(rows, list | tuple) or not all(isinstance(row, str | list | tuple) for row in rows):
            return []
        cells = [cell for row in rows for cell in row]
        is_even = len({len(row) for row in rows}) == 1 and all(self._number(row) < 0 for row in rows)
        return cells if is_even and all(type(cell) is str and len(cell) == 1 for cell in cells) else []


def _key(move: Move) -> bytes:
    return orjson.dumps(move, option=orjson.OPT_SORT_KEYS)
