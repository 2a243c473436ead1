"""What can go wrong with a call to a bot, and how it is put on record."""

from enum import StrEnum
from typing import Literal, NamedTuple

Phase = Literal["start", "move", "report"]

EXCERPT_LENGTH = 200


class FaultKind(StrEnum):
    TIMEOUT = "timeout"
    NO_CONNECTION = "no-connection"
    CONNECTION_LOST = "connection-lost"
    BAD_STATUS = "bad-status"
    BAD_HTTP = "bad-http"
    TOO_LARGE = "too-large"
    NO_MOVE = "no-move"
    ILLEGAL_MOVE = "illegal-move"
    MEMORY = "memory"
    PROCESSES = "processes"
    DISK = "disk"


class Failure(NamedTuple):
    """One call gone wrong. `message` is public, so it holds no address and none of the bot's own text."""

    kind: str
    message: str
    sent: str = ""
    reply: str = ""
    """The start of the reply, at most `EXCERPT_LENGTH` characters. Like `sent`, it is for the bot's owner."""


class Fault(NamedTuple):
    """A failure as charged to a seat. Rounds count from 1; a failed start is in round 0."""

    round: int
    seat: int
    phase: Phase
    seconds: float
    kind: str
    message: str
    sent: str
    reply: str


class Forfeit(NamedTuple):
    """A seat that left the match once `round` rounds had been played."""

    round: int
    seat: int
    reason: str
