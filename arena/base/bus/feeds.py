"""Tells the pages that are watching something that it has changed. Any process may call these."""

from enum import StrEnum, auto
from typing import NewType

from django.db import transaction

from arena.base import bus
from arena.base.bus.messages import Changed, NewState
from games.contract import Message

OneOf = NewType("OneOf", str)
"""The topic of one match, tournament, bot or party, such as `match:7`."""


class Topic(StrEnum):
    ROOM = auto()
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

    def of(self, key: int | str) -> OneOf:
        return OneOf(f"{self}:{key}")


def changed(*topics: Topic | OneOf) -> None:
    """Has the topics read again for their viewers. Inside a transaction, that waits for the commit."""
    transaction.on_commit(lambda: bus.to_web(Changed(topics)))


def push(topic: OneOf, state: Message) -> None:
    """Sends a topic's whole state, so that the web process need not read it."""
    bus.to_web(NewState(topic, state))
