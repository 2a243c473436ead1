"""What a worker, which holds a `SocketLine`, and a web process, which holds the `ConnectedPlayer`, tell each other.

`player` is from `messages.player_key`. A line is one seat in one match, and `line.number` is a message's id.
"""

from typing import NamedTuple

from games.contract import Message

# To the web processes.


class Said(NamedTuple):
    """A line's messages that follow number `after`, up to `number`."""

    player: str
    line: str
    match: int
    scored: bool
    after: int
    number: int
    text: str
    """Those that need no answer, one a line."""
    request: str = ""
    """The last, if it needs one."""
    deadline: float | None = None
    allowance: float = 0
    more: bool = False
    """This is a part of what was missed, and there is more to ask for."""


class Ended(NamedTuple):
    player: str
    line: str
    match: int
    text: str


OpenLine = tuple[str, str, int, bool, int, bool]
"""As a `Said` begins, then the number of its last message, and whether that awaits an answer."""


class OpenLines(NamedTuple):
    """All of a worker's, once a second. From it a web process sees what the bus has lost, in either direction."""

    lines: list[OpenLine]


class Joined(NamedTuple):
    """From another web process, so that a player keeps only their newest connection."""

    player: str
    connection_id: str
    stage: int
    process: str


class Holding(NamedTuple):
    """From another web process, once a second. Players that no process holds are timed by all."""

    process: str
    players: list[str]


class TimeUsed(NamedTuple):
    """From the web process that a player has left, so that moving gains it no time."""

    player: str
    request: str
    seconds: float


# To the workers.


Answer = tuple[str, Message, float]
"""The line, the message and its seconds. One of type `fault` stands for an answer that did not come."""


class Answers(NamedTuple):
    player: str
    round_trip: float
    answers: list[Answer]


class Resend(NamedTuple):
    """To some of a player's lines, or with `None` to all. `after` has the last message that the player has."""

    player: str
    lines: list[str] | None
    after: dict[str, int]
    seen: list[str]
    """The lines of which an earlier connection was sent something."""
