"""Bots on real sockets, for tests: well-behaved, scripted, slow and hostile."""

from tests.support.bots.behaviours import MISBEHAVIOURS, on_moves, plays, reply
from tests.support.bots.processes import bot_process, node_bot
from tests.support.bots.server import Request, SocketBot, firewalled, stand_in_lan, unused_url

__all__ = [
    "MISBEHAVIOURS",
    "Request",
    "SocketBot",
    "bot_process",
    "firewalled",
    "node_bot",
    "on_moves",
    "plays",
    "reply",
    "stand_in_lan",
    "unused_url",
]
