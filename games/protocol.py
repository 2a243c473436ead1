"""How a game's briefings, questions and reports travel over HTTP."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from typing import Any, ClassVar, Literal, NamedTuple

from games.faults import Phase
from games.rules import Message, Move

CallKind = Phase | Literal["end"]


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

    moves: Sequence[str] = ()
    """In a game whose protocol, and not its rules, says what the moves are."""

    stateless: ClassVar[bool] = False
    """Each question stands alone, so a bot may serve other matches between two rounds."""

    kit_function: ClassVar[str] = "choose_move"
    """The function that the author of a Python bot writes."""

    ports: ClassVar[tuple[int, ...]] = ()
    """Where its bots usually listen. The scan tries these too while it is the game in hand."""

    about: ClassVar[Call | None] = None
    """A call that asks a bot to describe itself. It is made before the start, and its failure costs nothing."""

    def start(self, briefing: Message, dialect: str) -> Call | None:
        return None

    @abstractmethod
    def ask(self, question: Message | None, dialect: str) -> Call: ...

    def tell(self, report: Any, dialect: str) -> Call | None:
        return None

    def end(self, farewell: Message, dialect: str) -> Call | None:
        """The last call, made to every seat that has a farewell. Its reply is ignored, and failure costs nothing."""
        return None

    @abstractmethod
    def read_move(self, body: bytes) -> Move:
        """The move in an HTTP reply. Raises `BadMove`."""

    @abstractmethod
    def check_move(self, value: object) -> Move:
        """The move in a JSON value, as sent over a socket. Raises `BadMove`."""

    def read_about(self, body: bytes) -> Message:
        """The reply to `about`, which may give a `name` and a `color`. Raises `BadMove` if it is from no such bot."""
        return {}

    def with_about(self, move: Move, about: Message) -> Move:
        """A bot's first move, with whatever the transcript should keep of its reply to `about`."""
        return move

    def advice(self, replies: Sequence[tuple[Call, bytes]]) -> Iterable[str]:
        """For the bot check: the protocol's usual mistakes that show in these replies."""
        return ()

    def write_about(self, name: str) -> bytes:
        """The bot's end: the JSON body that answers `about`."""
        return b"{}"

    @abstractmethod
    def read_call(self, call: Call) -> tuple[CallKind, Any] | None:
        """The bot's end: the briefing, question, report or farewell in a call, or `None` for no call of this game.

        Raises `ValueError`, `KeyError` or `TypeError` for a body that cannot be read.
        """

    @abstractmethod
    def write_move(self, move: Move) -> bytes:
        """The bot's end: the JSON body that answers a question."""

    def kit_arguments(self, question: Any, mine: list[Move], reports: list[Any], briefing: Message) -> Any:
        """The bot's end: the arguments that a Python kit passes to `choose_move`."""
        return question, reports, briefing
