"""The players connected to this web process, one connection each, and the bus messages that concern them."""

import secrets
from typing import Any

from arena.base import bus, limits
from arena.base.actors import Actor
from arena.base.database import in_thread
from arena.base.errors import TooMany
from arena.play.connected import database_sync, messages
from arena.play.connected.connection import Connection
from arena.play.connected.identities import UNKNOWN, Identity, identify
from arena.play.connected.line import FLOOD
from arena.play.connected.messages import Dismissal, Place

LONGEST_TOKEN = 200
_THIS_PROCESS = secrets.token_hex(4)

_connections: dict[str, Connection] = {}
_database_sync = database_sync.DatabaseSync(_THIS_PROCESS, _connections)


async def admit(token: object, ip: str, *, counted: bool = True) -> Identity:
    """Raises `Dismissal`. A session that only moved from another process is not `counted` against its player."""
    if not isinstance(token, str) or len(token) > LONGEST_TOKEN:
        raise Dismissal("token", UNKNOWN)
    try:
        limits.CONNECTING.spend(Actor(ip=ip))
        identity = await in_thread(identify, token.strip())
        if counted:
            limits.RECONNECTING.spend(Actor(ip=identity.player))
    except TooMany as refusal:
        raise Dismissal(FLOOD, str(refusal), retry=True) from None
    return identity


def join(identity: Identity, connection_id: str, after: Place | None, stage: int = 0) -> Connection:
    """The caller then has it `resume`, and in the end has it `leave`. Raises `Dismissal`."""
    if older := _connections.get(identity.player):
        if older.id > connection_id:
            raise _replaced()
        _give_way(older, connection_id)
    connection = _connections[identity.player] = Connection(
        identity, connection_id, after, _database_sync.take_request
    )
    connection.stage = stage
    _announce(connection)
    _database_sync.wake()
    return connection


def welcome(connection: Connection) -> None:
    name, game = connection.identity.name, connection.identity.game
    words = f"Connected as {name}."
    connection.send(messages.write("welcome", version=messages.VERSION, name=name, game=game, message=words))


def leave(connection: Connection) -> None:
    player = connection.identity.player
    if _connections.get(player) is connection:
        del _connections[player]
        bus.to_workers(player, ("gone",))
        _database_sync.wake()


def _announce(connection: Connection) -> None:
    bus.to_web("joined", (connection.identity.player, connection.id, connection.stage, _THIS_PROCESS))


def _replaced() -> Dismissal:
    return Dismissal("replaced", "A newer connection plays for this player now, so this one stops.")


def _give_way(connection: Connection, to_id: str) -> None:
    del _connections[connection.identity.player]
    moved = Dismissal("moved", "This session goes on in another process.", retry=True)
    connection.dismiss(moved if connection.id == to_id else _replaced())


def _on_joined(news: list[Any]) -> None:
    player, connection_id, stage, process = news
    if process == _THIS_PROCESS or (connection := _connections.get(player)) is None:
        return
    if (connection.id, connection.stage) > (connection_id, stage):
        _announce(connection)
    else:
        _give_way(connection, connection_id)


def _on_said(news: list[list[Any]]) -> None:
    addressed = {}
    for player, line, number, type_, text in news:
        if connection := _connections.get(player):
            connection.on_said(line, number, type_, text)
            addressed[player] = connection
    for connection in addressed.values():
        connection.flush()


def _on_replay(news: list[Any]) -> None:
    if connection := _connections.get(news[0]):
        connection.on_replay(*news[1:])


def _on_verdict(news: list[str]) -> None:
    if connection := _connections.get(news[0]):
        connection.send(news[1])


def _on_nudge(news: list[Any]) -> None:
    player, line, number = news
    if connection := _connections.get(player):
        connection.on_nudge(line, number)
    bus.to_workers(player, ("echo", line, number, connection is not None))


bus.subscribe("joined", _on_joined)
bus.subscribe("said", _on_said)
bus.subscribe("replay", _on_replay)
bus.subscribe("verdict", _on_verdict)
bus.subscribe("nudge", _on_nudge)
