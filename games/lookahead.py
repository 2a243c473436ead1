"""Positions for a bot that searches with the game's own rules. docs/looking-ahead.md is the guide.

A position is built only from what the bot was sent, and its luck comes from the `random` module, so it gives away
nothing of the match. `bundle.py` copies this module into kits: it must run on Python 3.8 with the standard library.
"""

import json
import random
from collections.abc import Sequence
from typing import Any, NamedTuple

from games.errors import BrokenGame, IllegalMove
from games.rules import Message, Move, Rules, State

UNKNOWN = "The position cannot be worked out from what bots are sent: {}."
HAS_SECRETS = "This game has secrets, so a bot cannot look ahead in it: remove the `position` parameter."


class Position:
    """A position of a match. It never changes: `play` gives a new one."""

    __slots__ = ("_legal", "_match", "over", "seat", "state", "to_move")

    def __init__(self, match: "Lookahead", state: State) -> None:
        self._match, self.seat, self.state = match, match.seat, state
        self.to_move, self.over = state.to_move, not state.to_move
        self._legal: dict[int, Sequence[Move]] = {}

    def __repr__(self) -> str:
        return f"<position {self.details}, to move: {self.to_move}>"

    def __deepcopy__(self, memo: object) -> "Position":
        return self

    @property
    def scores(self) -> tuple[int, ...]:
        return self.state.scores

    @property
    def details(self) -> Message:
        return self._match.rules.details(self.state)

    def moves(self, seat: int | None = None) -> list[Move]:
        """A seat's legal moves. By default it is the seat whose turn it is, or your own if several move at once."""
        seat = self._mover() if seat is None else seat
        if seat not in self.to_move:
            return []
        if not (listed := self._listed(seat)):
            raise BrokenGame("This game's moves cannot be listed: use position.random_move().")
        return list(listed)

    def random_move(self, seat: int | None = None, dice: Any = random) -> Move:
        seat = self._mover() if seat is None else seat
        listed = self._listed(seat)
        return dice.choice(listed) if listed else self._match.rules.random_move(self.state, seat, dice)

    def play(self, *moves: Move) -> "Position":
        """The position after a round, given a move for each seat in `to_move`, in that order."""
        rules, state, to_move = self._match.rules, self.state, self.to_move
        if len(moves) != len(to_move) or self.over:
            wanted = f"Give one move for each of the seats {list(to_move)}, not {len(moves)}."
            raise IllegalMove("The match is over in this position." if self.over else wanted)
        by_seat: list[Move] = [None] * rules.seats
        for seat, move in zip(to_move, moves, strict=True):
            listed = self._listed(seat)
            by_seat[seat] = listed[listed.index(move)] if move in listed else self._checked(seat, move)
        return Position(self._match, rules.play(state, by_seat))

    def result(self, seat: int | None = None) -> int | None:
        """For a seat, by default your own: 1 for a win, -1 for a loss, 0 for a draw, and `None` before the end."""
        if not self.over:
            return None
        merits = self._match.rules.merits(self.state)
        own = merits[self.seat if seat is None else seat]
        return -1 if own < max(merits) else int(own > min(merits))

    def _mover(self) -> int:
        return self.to_move[0] if len(self.to_move) == 1 else self.seat

    def _listed(self, seat: int) -> Sequence[Move]:
        if seat not in self._legal:
            self._legal[seat] = self._match.rules.legal_moves(self.state, seat) or self._match.game.moves
        return self._legal[seat]

    def _checked(self, seat: int, move: Move) -> Move:
        if always := self._match.game.moves:
            raise IllegalMove(f"{move!r} is no move: play one of {', '.join(always)}.")
        return self._match.rules.check_move(self.state, seat, move)


class GameRules(NamedTuple):
    """All of a game that looking ahead needs."""

    rules: type[Rules[Any]]
    chance: bool
    moves: Sequence[Move]
    """In a game whose protocol, and not its rules, says what the moves are."""


class Lookahead:
    """Follows one match from one seat."""

    rules: Rules[Any]
    seat: int

    def __init__(self, game: GameRules, briefing: Message, dice: Any = random) -> None:
        self.game, self._briefing, self._dice = game, briefing, dice
        self._state: Any = None
        self._rounds = 0

    def __reduce__(self) -> tuple[Any, ...]:
        """A copy catches up from the reports. The `random` module cannot be copied."""
        return Lookahead, (self.game, self._briefing, *([] if self._dice is random else [self._dice]))

    def position(self, question: Any, own_moves: Sequence[Move], reports: Sequence[Any]) -> Position:
        """The position in which `question` was asked. Raises `BrokenGame` if a bot cannot know it."""
        if self.game.rules.has_secrets():
            raise BrokenGame(HAS_SECRETS)
        if self.game.rules.defines("recover"):
            self.rules, state, self.seat = self.game.rules.recover(self._briefing, question)
            self.rules.dice = self._dice
            return Position(self, state)
        if self._state is None or len(reports) < self._rounds:
            self.rules, self.seat = self.game.rules.from_briefing(self._briefing)
            self.rules.dice = self._dice
            self._state, self._rounds = self.rules.opening(), 0
        state = self._read(question, reports) if self.game.chance else self._replay(own_moves, reports)
        if question and not _same_json(question.get("position"), self.rules.details(state)):
            raise BrokenGame(UNKNOWN.format("the rules need `recover`"))
        return Position(self, state)

    def _replay(self, own_moves: Sequence[Move], reports: Sequence[Any]) -> Any:
        """Without chance, the moves so far lead to the position."""
        for number in range(self._rounds, len(reports)):
            self._state = self.rules.replay(self._state, own_moves[number], reports[number])
            self._rounds += 1
        return self._state

    def _read(self, question: Any, reports: Sequence[Any]) -> Any:
        """With chance, the question must hold each field of the state by name."""
        opening = self._state
        names = getattr(opening, "_fields", None) or list(getattr(opening, "__dataclass_fields__", ()))
        if not names or not question:
            raise BrokenGame(UNKNOWN.format("the rules need `recover`"))
        shown = self.rules.details(opening)
        sent = {"moves": reports[-1]["moves"] if reports else opening.moves}
        sent.update(scores=question["scores"], to_move=question["to_move"])
        for name in names:
            model = getattr(opening, name)
            if name not in sent and (name not in shown or _like(model, shown[name]) != model):
                raise BrokenGame(UNKNOWN.format(f"`details` must hold the state's `{name}` as it is"))
        sent = {**question["position"], **sent}
        return type(opening)(**{name: _like(getattr(opening, name), sent[name]) for name in names})


def _same_json(first: Any, second: Any) -> bool:
    return bool(json.loads(json.dumps(first)) == json.loads(json.dumps(second)))


def _like(model: Any, value: Any) -> Any:
    """A JSON value with its lists turned back into what `model` has there, or else into tuples."""
    if isinstance(value, dict):
        inner = next(iter(model.values()), None) if isinstance(model, dict) else None
        return {key: _like(inner, part) for key, part in value.items()}
    if not isinstance(value, (list, tuple)):
        return value
    kind = type(model) if type(model) in (list, set, frozenset) else tuple
    inner = next(iter(model), None) if isinstance(model, (list, tuple, set, frozenset)) else None
    return kind(_like(inner, part) for part in value)
