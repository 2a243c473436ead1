"""The bus's general messages. Those about connected players are in `arena.play.connected.bus_messages`."""

from collections.abc import Sequence
from typing import NamedTuple

from games.contract import Message


class Wake(NamedTuple):
    """To workers: look in the database for new or changed matches."""

    only_to_claim: bool = False
    """Bots have become free, and no match in play has changed."""


class Renamed(NamedTuple):
    bot_id: int
    name: str


class Announced(NamedTuple):
    """To web processes: a line from the organiser for the connected bots."""

    text: str


class BusDown(NamedTuple):
    """To all, every few seconds while the arena's other machines cannot be reached."""


class RollCall(NamedTuple):
    """To all: ask the bots and pages on other machines for a sign of life."""

    urgent: bool


class RollCalled(NamedTuple):
    """To all: some of those that were asked."""

    witnesses: list[str]


class Heard(NamedTuple):
    """To all: the first sign of life since a roll call."""


class CarryOn(NamedTuple):
    """To all: the organiser will not wait for the room to come back."""


class BusReconnected(NamedTuple):
    """To web processes: messages from another machine were lost."""


class Changed(NamedTuple):
    topics: Sequence[str]


class Watched(NamedTuple):
    """To workers: these topics have viewers. It is sent at a topic's `first` viewer, and then every few seconds."""

    topics: Sequence[str]
    first: bool = False


class NewState(NamedTuple):
    topic: str
    state: Message
