"""What a web process, which holds a player's `Connection`, and a worker, which holds a `SocketLine`, tell each other.

`player` is from `messages.player_key`. A line is one seat in one match, and `line.number` is a message's id.
"""

from enum import IntEnum
from typing import NamedTuple

from games.contract import Message


class Stakes(IntEnum):
    DEBUG = 0
    CASUAL = 1
    TOURNAMENT = 2


# To the web processes.


class ToPlayer(NamedTuple):
    """Without a `line` it is a refusal, which has no place in any match's order."""

    player: str
    text: str
    line: str = ""
    number: int = 0
    match: int = 0
    stakes: int = Stakes.CASUAL


class Resent(NamedTuple):
    """Answers `Resend` with the messages after number `after`, up to number `reached`."""

    player: str
    line: str
    match: int
    stakes: int
    after: int
    missed: list[tuple[int, str]]
    reached: int
    more: bool
    seconds_used: float


class StillWaiting(NamedTuple):
    """A request is open. Every web process replies `Listening`."""

    player: str
    line: str
    number: int
    stakes: int
    seconds_used: float


class Joined(NamedTuple):
    """From another web process, so that a player keeps only their newest connection."""

    player: str
    connection_id: str
    stage: int
    process: str


class RollCall(NamedTuple):
    """Asks these players for a sign of life. Those that give one come back in `Present`."""

    players: list[str]


# To the workers.


class Present(NamedTuple):
    players: list[str]


class Answer(NamedTuple):
    """`seconds` is the request's own time, if the connection could measure it."""

    player: str
    line: str
    number: int
    answer: Message
    seconds: float | None = None
    repeated: bool = False


class Resend(NamedTuple):
    """To one line, or to all of the player's. `after` has the last message that the player has, by line."""

    player: str
    line: str | None
    after: dict[str, int]


class Listening(NamedTuple):
    """`seconds` is how much of its deadline the request has used, and `queued` that it waits behind another."""

    player: str
    line: str
    number: int
    holds_player: bool
    seconds: float | None = None
    queued: bool = False


class Disconnected(NamedTuple):
    player: str
    line: None = None


class BrokeLimit(NamedTuple):
    player: str
    line: str
    kind: str
    message: str
