"""The players connected to this web process, one connection each, and the bus messages that concern them."""

import secrets
from collections.abc import Callable

from arena.base import bus, limits
from arena.base.actors import Actor
from arena.base.database import in_thread
from arena.base.errors import TooMany
from arena.play.connected import database_sync, messages
from arena.play.connected.bus_messages import Disconnected, Joined, Listening, Resent, StillWaiting, ToPlayer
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
        bus.to_workers(Disconnected(player))
        _database_sync.wake()


def _announce(connection: Connection) -> None:
    bus.to_web(Joined(connection.identity.player, connection.id, connection.stage, _THIS_PROCESS))


def _replaced() -> Dismissal:
    return Dismissal("replaced", "A newer connection plays for this player now, so this one stops.")


def _give_way(connection: Connection, to_id: str) -> None:
    del _connections[connection.identity.player]
    moved = Dismissal("moved", "This session goes on in another process.", retry=True)
    connection.dismiss(moved if connection.id == to_id else _replaced())


def _on_joined(other: Joined) -> None:
    if other.process == _THIS_PROCESS or (connection := _connections.get(other.player)) is None:
        return
    if (connection.id, connection.stage) > (other.connection_id, other.stage):
        _announce(connection)
    else:
        _give_way(connection, other.connection_id)


def _on_still_waiting(probe: StillWaiting) -> None:
    if connection := _connections.get(probe.player):
        connection.on_still_waiting(probe.line, probe.number)
    bus.to_workers(Listening(*probe, connection is not None))


def _subscribe(kind: type[bus.M], method: Callable[[Connection, bus.M], object]) -> None:
    bus.subscribe(kind, lambda it: it[0] in _connections and method(_connections[it[0]], it))


bus.subscribe(Joined, _on_joined)
bus.subscribe(StillWaiting, _on_still_waiting)
_subscribe(ToPlayer, Connection.on_message)
_subscribe(Resent, Connection.on_resent)
