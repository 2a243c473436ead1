"""Tells the pages that are watching something that it has changed. Any process may call these."""

from enum import StrEnum, auto
from time import monotonic
from typing import NewType

from django.db import transaction

from arena.base import bus
from arena.base.bus.messages import Changed, NewState, Watched
from games.contract import Message

SECONDS_BETWEEN_WATCHED_NOTICES = 2

OneOf = NewType("OneOf", str)
"""The topic of one match, tournament, bot or party, such as `match:7`."""


class Topic(StrEnum):
    ROOM = auto()
    ANNOUNCEMENT = auto()
    FRONT = auto()
    SCAN = auto()
    RATINGS = auto()
    BOTS = auto()
    BOT = auto()
    MATCHES = auto()
    MATCH = auto()
    TOURNAMENTS = auto()
    TOURNAMENT = auto()
    PARTY = auto()
    WALL = auto()

    def of(self, key: int | str) -> OneOf:
        return OneOf(f"{self}:{key}")


def changed(*topics: Topic | OneOf) -> None:
    """Has the topics read again for their viewers. Inside a transaction, that waits for the commit."""
    transaction.on_commit(lambda: bus.to_web(Changed(topics)))


def push(topic: OneOf, state: Message) -> None:
    """Sends a topic's whole state, so that the web process need not read it."""
    bus.to_web(NewState(topic, state))


_watched_until: dict[str, float] = {}


def is_watched(topic: OneOf) -> bool:
    """For a worker, which may hold thousands of matches and should draw only those that somebody sees."""
    return topic in _watched_until


def _on_watched(notice: Watched) -> None:
    now = monotonic()
    _watched_until.update(dict.fromkeys(notice.topics, now + 5 * SECONDS_BETWEEN_WATCHED_NOTICES))
    if not notice.first:
        for topic in [topic for topic, until in _watched_until.items() if until < now]:
            del _watched_until[topic]


bus.subscribe(Watched, _on_watched)
