"""Tells viewers of news, from any process. A topic is a feed's name, then its URL's arguments: `match:7`."""

from arena.base import bus
from games.contract import Message


def changed(*topics: str) -> None:
    """Has the topics read again, where anyone is watching them. Call it after the change is committed."""
    bus.to_web("changed", topics)


def push(topic: str, state: Message) -> None:
    """Sends a topic's whole state, which saves reading it."""
    bus.to_web("state", (topic, state))
