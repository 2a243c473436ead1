"""What a web process, which holds a player's `Connection`, and a worker, which holds a `SocketLine`, tell each other.

`player` is from `messages.player_key`. `line` and `number` together are a message's id.
"""

from typing import NamedTuple

from games.contract import Message


class ToPlayer(NamedTuple):
    player: str
    text: str
    line: str = ""
    number: int = 0


class Resent(NamedTuple):
    """Answers `Resend` with the messages that were missed, up to number `reached`."""

    player: str
    tag: str
    line: str
    missed: list[tuple[int, str]]
    reached: int
    more: bool


class StillWaiting(NamedTuple):
    """A request is open. Every web process replies `Listening`."""

    player: str
    line: str
    number: int


class Joined(NamedTuple):
    """Among web processes, so that a player keeps only their newest connection."""

    player: str
    connection_id: str
    stage: int
    process: str


class Answer(NamedTuple):
    player: str
    line: str
    number: int
    answer: Message
    repeated: bool = False


class Resend(NamedTuple):
    player: str
    tag: str
    line: str | None
    after: int


class Listening(NamedTuple):
    player: str
    line: str
    number: int
    holds_player: bool


class Disconnected(NamedTuple):
    player: str


class BrokeLimit(NamedTuple):
    player: str
    kind: str
    message: str
