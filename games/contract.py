"""All that a game gives the arena: rules, a protocol and house bots.

Rules hold no state: they take a state and moves and return the next state, so any match can be rebuilt
from its moves. A seat learns three things, whatever kind of player sits there: a briefing before the first
round, a question in each round, and a report after it.
"""

import typing
from abc import ABC, abstractmethod
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from random import Random
from typing import Any, ClassVar, Generic, NamedTuple, TypeVar

from games.errors import Refusal, unknown
from games.faults import Phase
from games.settings import TIME_LIMITS, Setting, Settings, read_settings

Move = Any
"""A JSON value. `None` stands for no move: the seat faulted or is out of the match."""

Message = dict[str, Any]


class State(typing.Protocol):
    """A match between two rounds. Immutable; each game adds fields of its own."""

    @property
    def moves(self) -> tuple[Move, ...]:
        """The last round's moves by seat, as scored."""

    @property
    def scores(self) -> tuple[int, ...]: ...

    @property
    def to_move(self) -> tuple[int, ...]:
        """The seats to ask in the next round. Empty once the match is over."""


S = TypeVar("S", bound=State)


class Rules(ABC, Generic[S]):
    def __init__(self, settings: Settings, seats: int) -> None:
        self.settings = settings
        self.seats = seats

    @abstractmethod
    def opening(self) -> S: ...

    @abstractmethod
    def play(self, state: S, moves: Sequence[Move]) -> S:
        """One round. `moves` are by seat, as submitted."""

    @abstractmethod
    def forfeit(self, state: S, seats: Collection[int]) -> S: ...

    @abstractmethod
    def merits(self, state: S) -> Sequence[Any]:
        """A sortable value per seat. The greater ranks higher, and equals share a rank."""

    def briefing(self, seat: int, names: Sequence[str]) -> Message:
        return {}

    def question(self, state: S, seat: int) -> Message | None:
        return None

    def report(self, state: S, seat: int) -> Any:
        """What the seat is told of the round just played, or `None` for nothing."""
        return None

    def progress(self, state: S) -> float:
        """A guess, from 0 to 1, at how much of the match has been played."""
        return 0

    def details(self, state: S) -> Message:
        """What the board shows of a round beside its moves and scores."""
        return {}

    def moments(self, before: S, after: S) -> Sequence[tuple[str, str, float]]:
        """What made a round matter, as (kind, caption, weight). A replay offers the weightiest of each kind.

        `{0}`, `{1}`... in a caption stand for the players' names.
        """
        return ()


class Call(NamedTuple):
    """An HTTP request to a bot. The path is below the bot's own prefix."""

    method: str
    path: str
    body: bytes = b""
    content_type: str = "application/json"


class Protocol(ABC):
    """A game's HTTP calls, as data, from both ends."""

    dialects: ClassVar[tuple[str, ...]] = ("json",)
    """The first is the default."""

    stateless: ClassVar[bool] = False
    """Each question stands alone, so a bot may serve other matches between two rounds."""

    def start(self, briefing: Message, dialect: str) -> Call | None:
        return None

    @abstractmethod
    def ask(self, question: Message | None, dialect: str) -> Call: ...

    def tell(self, report: Any, dialect: str) -> Call | None:
        return None

    @abstractmethod
    def read_move(self, body: bytes) -> Move:
        """The move in an HTTP reply. Raises `BadMove`."""

    @abstractmethod
    def check_move(self, value: object) -> Move:
        """The move in a JSON value, as sent over a socket. Raises `BadMove`."""

    @abstractmethod
    def read_call(self, call: Call) -> tuple[Phase, Any] | None:
        """The bot's end: the briefing, question or report in a call, or `None` for no call of this game.

        Raises `ValueError`, `KeyError` or `TypeError` for a body that cannot be read.
        """

    @abstractmethod
    def write_move(self, move: Move) -> bytes:
        """The bot's end: the JSON body that answers a question."""


class HouseBot(ABC):
    """A strategy for one match. It sees what a remote bot sees, and takes all its luck from `dice`.

    The first line of its docstring describes it on the site.
    """

    name: ClassVar[str]

    def __init__(self, briefing: Message, dice: Random) -> None:
        self.briefing = briefing
        self.dice = dice

    @classmethod
    def about(cls) -> str:
        return (cls.__doc__ or "").partition("\n")[0]

    @abstractmethod
    def move(self, question: Any) -> Move: ...

    def observe(self, report: Any) -> None:  # noqa: B027
        """Hears the report of a round."""

    def recall(self, rounds: Sequence[tuple[Move, Any]]) -> None:  # noqa: B027
        """Before it plays: its own move and the report for each round of the pair's earlier meetings."""


@dataclass(frozen=True, eq=False)
class Game:
    slug: str
    title: str
    tagline: str
    folder: Path
    """Holds `rules.md`, and `static/board.js` which draws the game."""
    rules: type[Rules[Any]]
    protocol: Protocol
    own_settings: tuple[Setting, ...]
    bots: tuple[type[HouseBot], ...]
    score_name: str
    round_name: str = "round"
    most_seats: int = 2
    pace: float = 2
    """Rounds a second that a person can follow."""
    draw_worth: float = 0.5
    """In a tournament, where a win is worth 1."""
    recalls_meetings: bool = False
    """House bots remember a pair's earlier meetings in a tournament."""
    short_settings: Mapping[str, int] = field(default_factory=dict)
    """In place of the defaults when a person plays."""
    table_regulars: tuple[str, ...] = ()
    """The house bots that wait on the front page. A game that names none is not played there."""

    @cached_property
    def settings(self) -> tuple[Setting, ...]:
        return self.own_settings + TIME_LIMITS

    @cached_property
    def house_bots(self) -> dict[str, type[HouseBot]]:
        return {bot.name: bot for bot in self.bots}

    def read_settings(self, given: Mapping[str, object]) -> Settings:
        return read_settings(self.settings, given)

    def house_bot(self, name: str) -> type[HouseBot]:
        try:
            return self.house_bots[name.strip().lower().replace("_", "-").replace(" ", "-")]
        except KeyError:
            raise unknown(f"{self.title} house bot", name, self.house_bots) from None

    def read_dialect(self, typed: str) -> str:
        dialect = typed.strip().lower() or self.protocol.dialects[0]
        if dialect not in self.protocol.dialects:
            raise unknown(f"{self.title} dialect", typed, self.protocol.dialects)
        return dialect

    def check_seats(self, seats: int) -> None:
        if not 2 <= seats <= self.most_seats:
            wanted = "2" if self.most_seats == 2 else f"2 to {self.most_seats}"
            raise Refusal(f"{self.title} takes {wanted} players, not {seats}.")
