"""The rules of a game: what a position is, who moves, what they may do, and who sees what.

Rules hold no state: they take a state and moves and return the next state, so any match can be rebuilt from its
seed and moves. A seat learns three things, whatever kind of player sits there: a briefing before the first round,
a question on each of its turns, and a report after each round.
"""

import json
from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Sequence
from functools import cached_property
from random import Random
from typing import Any, ClassVar, Generic, Protocol, Self, TypeVar

from games.dice import Dice
from games.errors import BrokenGame, IllegalMove
from games.settings import Settings

Move = Any
"""A JSON value. `None` stands for no move: the seat was not asked, or it faulted."""

Message = dict[str, Any]

LEGAL_MOVES_NAMED = 12


class State(Protocol):
    """A match between two rounds. Immutable; each game adds fields of its own."""

    @property
    def moves(self) -> tuple[Move, ...]:
        """The last round's moves by seat, as scored."""

    @property
    def scores(self) -> tuple[int, ...]:
        """By seat. Always public."""

    @property
    def to_move(self) -> tuple[int, ...]:
        """The seats to ask in the next round: one, some or all. Empty once the match is over."""


S = TypeVar("S", bound=State)


class Rules(ABC, Generic[S]):
    seats_drop_out: ClassVar[bool] = False
    """A seat that is not to move is out for good, and `merits` places the forfeits. Otherwise those rank last."""

    def __init__(self, settings: Settings, seats: int) -> None:
        self.settings = settings
        self.seats = seats
        # For messages to bots only. A rebuilt match may have other values, so `play` must not read them.
        self.names: Sequence[str] = ("",) * seats
        self.match_id = ""
        self.milliseconds: Sequence[int] = (0,) * seats
        """What each seat took over its last move."""
        self.example_dice: Callable[[int], Random] = Random
        """By seat, the luck of this round's `example_move`."""
        self._is_open = not self.has_secrets()

    @classmethod
    def defines(cls, method: str) -> bool:
        """Whether the game has its own version of a method."""
        own, usual = getattr(cls, method), getattr(Rules, method)
        return getattr(own, "__func__", own) is not getattr(usual, "__func__", usual)

    @classmethod
    def has_secrets(cls) -> bool:
        return cls.defines("private") or cls.defines("public_moves")

    @cached_property
    def dice(self) -> Dice:
        """All the luck of `opening` and `play`. It is a `random.Random`, seeded from the match's seed and the round."""
        raise BrokenGame("Its rules roll `self.dice`, so its `Game` needs `chance=True`.")

    # How it is played.

    @abstractmethod
    def opening(self) -> S: ...

    @abstractmethod
    def play(self, state: S, moves: Sequence[Move]) -> S:
        """One round. `moves` are by seat. A seat that faulted has its `default_move`."""

    def legal_moves(self, state: S, seat: int) -> Sequence[Move] | None:
        """What a seat may do on its turn. `None` if its moves cannot be listed."""
        return None

    def check_move(self, state: S, seat: int, move: Move) -> Move:
        """The move to record and play, for any JSON value that a bot sent. Raises `IllegalMove`, which names the fault.

        It must accept what it returns, unchanged. By default it finds the move among `legal_moves`.
        """
        allowed = self.legal_moves(state, seat)
        if allowed is None:
            return move
        if (found := find_move(move, allowed)) is not None:
            return found
        # The message is public, and a list of moves would give away a hand of cards.
        if self.has_secrets() or len(allowed) > LEGAL_MOVES_NAMED:
            raise IllegalMove("That move is not legal now: send one of the legal moves.")
        choices = (json.dumps(each, separators=(",", ":"), ensure_ascii=False) for each in allowed)
        raise IllegalMove(f"That move is not legal now: send one of {', '.join(choices)}.")

    def default_move(self, state: S, seat: int) -> Move:
        """What is played for a seat that faulted: its first legal move, or else `None`."""
        allowed = self.legal_moves(state, seat)
        return allowed[0] if allowed else None

    def random_move(self, state: S, seat: int, dice: Random) -> Move:
        """Any move that `check_move` accepts. All its luck comes from `dice`."""
        return dice.choice(self.legal_moves(state, seat) or [None])

    def forfeit(self, state: S, seats: Collection[int]) -> S:
        """These seats leave. The match ends if fewer than two remain; until then their turns play as faults."""
        return state

    def merits(self, state: S) -> Sequence[Any]:
        """A sortable value per seat. The greater ranks higher, and equals share a rank."""
        return state.scores

    # Who sees what.

    def details(self, state: S) -> Message:
        """What everyone may see of a position, beside its moves and scores."""
        return {}

    def private(self, state: S, seat: int) -> Message:
        """What this seat alone may see, until the match ends."""
        return {}

    def public_moves(self, state: S) -> Sequence[Move]:
        """The last round's moves as others see them, until the match ends."""
        return state.moves

    # What a seat is sent. A game with a protocol of its own may replace these.

    def briefing(self, seat: int, names: Sequence[str]) -> Message:
        return {"seat": seat, "players": list(names), "settings": self.settings}

    def question(self, state: S, seat: int) -> Message | None:
        question = {
            "seat": seat,
            "position": self.details(state) | self.private(state, seat),
            "scores": state.scores,
            "legal_moves": self.legal_moves(state, seat),
        }
        if self._is_open:
            question["to_move"] = state.to_move
        if question["legal_moves"] is None and self.defines("random_move"):
            question["example_move"] = self.random_move(state, seat, self.example_dice(seat))
        return question

    def report(self, state: S, seat: int) -> Any:
        """What the seat is told of the round just played, or `None` for nothing."""
        moves = list(self.public_moves(state))
        moves[seat] = state.moves[seat]
        position = self.details(state) | self.private(state, seat)
        return {"moves": moves, "scores": state.scores, "position": position}

    def farewell(self, state: S, seat: int) -> Message | None:
        """What the seat is told when the match is over, even if it dropped out. `None` for nothing."""
        return None

    # How a bot that looks ahead gets from its messages to the state. The defaults suit the default messages.

    @classmethod
    def from_briefing(cls, briefing: Message) -> tuple[Self, int]:
        """The match's rules, and the bot's seat."""
        return cls(briefing["settings"], len(briefing["players"])), briefing["seat"]

    def replay(self, state: S, own_move: Move, report: Any) -> S:
        """The state after the round that `report` tells of, in a game without chance."""
        moves: list[Move] = [None] * self.seats
        for seat in state.to_move:
            sent = report["moves"][seat]
            moves[seat] = (
                self.default_move(state, seat) if sent is None else self.check_move(state, seat, sent)
            )
        return self.play(state, moves)

    @classmethod
    def recover(cls, briefing: Message, question: Any) -> tuple["Rules[S]", S, int]:
        """The rules, the state and the bot's seat, from one question. If a game defines it, nothing else is used."""
        raise NotImplementedError

    # For those who watch.

    def progress(self, state: S) -> float:
        """A guess, from 0 to 1, at how much of the match has been played."""
        return 0

    def moments(self, before: S, after: S) -> Sequence[tuple[str, str, float]]:
        """What made a round matter, as (kind, caption, weight). A replay offers the weightiest of each kind.

        `{0}`, `{1}`... in a caption stand for the players' names.
        """
        return ()

    # For learning libraries.

    def possible_moves(self) -> Sequence[Move] | None:
        """Every move that may ever be legal. `None` if the opening's legal moves are all there are."""
        return None

    def features(self, state: S, seat: int) -> Sequence[float] | None:
        """What a seat sees, as a fixed count of numbers. `None` for the recent moves, scores and position."""
        return None


def shared_ranks(merits: Sequence[Any]) -> list[int]:
    """The rank of each merit, the greatest first. Equals share a rank and the next is skipped: 1, 1, 3."""
    first_place: dict[Any, int] = {}
    for place, merit in enumerate(sorted(merits, reverse=True), 1):
        first_place.setdefault(merit, place)
    return [first_place[merit] for merit in merits]


def find_move(given: Move, allowed: Sequence[Move]) -> Move:
    """The allowed move that `given` means, or `None`. `3.0` and `"3"` mean 3, and letter case is ignored."""
    if type(given) in (int, str) and given in allowed:
        found = allowed[allowed.index(given)]
        if type(found) is type(given):
            return found
    for loosely in (False, True):
        meant = _spelling(given, loosely)
        matching = [move for move in allowed if _spelling(move, loosely) == meant]
        if matching:
            return matching[0] if len(matching) == 1 or not loosely else None
    return None


def _spelling(move: Move, loosely: bool) -> object:
    """Equal for moves that JSON writes alike. Python's own `==` tells a list from a tuple, but not `True` from 1."""
    if isinstance(move, (list, tuple)):
        return [_spelling(part, loosely) for part in move]
    if isinstance(move, dict):
        return {key: _spelling(part, loosely) for key, part in move.items()}
    if isinstance(move, float) and move.is_integer():
        move = int(move)
    return str(move).strip().casefold() if loosely else (isinstance(move, bool), move)
