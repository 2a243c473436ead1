"""The players connected to this web process, one connection each, and the bus messages that concern them."""

import asyncio
import secrets
from collections.abc import Iterable

from arena.base import bus, limits
from arena.base.actors import Actor
from arena.base.bus.messages import Announced
from arena.base.database import in_thread
from arena.base.errors import TooMany
from arena.play.connected import database_sync, messages
from arena.play.connected.backlog import SECONDS_OF_PATIENCE, Backlog
from arena.play.connected.bus_messages import (
    Disconnected,
    Joined,
    Listening,
    Present,
    Resent,
    RollCall,
    StillWaiting,
    ToPlayer,
)
from arena.play.connected.connection import Connection
from arena.play.connected.identities import UNKNOWN, Identity, identify
from arena.play.connected.messages import FLOOD, Dismissal, Place

LONGEST_TOKEN = 200
SECONDS_BETWEEN_REPORTS = 0.05
_THIS_PROCESS = secrets.token_hex(4)

_connections: dict[str, Connection] = {}
_away: dict[str, Backlog] = {}
"""Of bots with many matches that have just lost their connection. Their deadlines still run one at a time."""
_awaited: set[Connection] = set()
"""Those that a roll call has asked for a sign of life."""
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


def join(
    identity: Identity, connection_id: str, capacity: int | None, after: Iterable[Place], stage: int = 0
) -> Connection:
    """The caller then has it ask all lines for what it missed, and in the end calls `leave`. Raises `Dismissal`."""
    if older := _connections.get(identity.player):
        if older.id > connection_id:
            raise _replaced()
        _give_way(older, connection_id)
    _away.pop(identity.player, None)
    connection = Connection(identity, connection_id, capacity, after, _database_sync.take_request)
    _connections[identity.player] = connection
    connection.stage = stage
    _announce(connection)
    _database_sync.wake()
    return connection


def welcome(connection: Connection) -> None:
    name, game = connection.identity.name, connection.identity.game
    words = f"Connected as {name}."
    if connection.identity.is_past:
        words += " It is not on this event's roster. To enter it, press Bring it back on its page."
    connection.send(messages.write("welcome", version=messages.VERSION, name=name, game=game, message=words))


def leave(connection: Connection) -> None:
    player = connection.identity.player
    if _connections.get(player) is connection:
        del _connections[player]
        bus.to_workers(Disconnected(player))
        _database_sync.wake()
        if (connection.capacity or 1) > 1:
            backlog = _away[player] = connection.conversations.backlog
            asyncio.get_running_loop().call_later(SECONDS_OF_PATIENCE, _stop_waiting, player, backlog)


def _stop_waiting(player: str, backlog: Backlog) -> None:
    if _away.get(player) is backlog:
        del _away[player]


def _announce(connection: Connection) -> None:
    bus.to_web(Joined(connection.identity.player, connection.id, connection.stage, _THIS_PROCESS))


def _replaced() -> Dismissal:
    return Dismissal("replaced", "A newer connection plays for this player now, so this one stops.")


def _give_way(connection: Connection, to_id: str) -> None:
    del _connections[connection.identity.player]
    moved = Dismissal("moved", "This session goes on in another process.", retry=True)
    connection.dismiss(moved if connection.id == to_id else _replaced())


def _on_joined(other: Joined) -> None:
    if other.process == _THIS_PROCESS:
        return
    _away.pop(other.player, None)
    if (connection := _connections.get(other.player)) is None:
        return
    if (connection.id, connection.stage) > (other.connection_id, other.stage):
        _announce(connection)
    else:
        _give_way(connection, other.connection_id)


def _on_message(message: ToPlayer) -> None:
    if connection := _connections.get(message.player):
        connection.conversations.on_message(message)
    elif backlog := _away.get(message.player):
        backlog.drop(message.line)


def _on_announced(announced: Announced) -> None:
    for connection in _connections.values():
        if connection.identity.bot_id:
            connection.send(messages.write("announcement", message=f"The organiser says: {announced.text}"))


def _on_resent(resent: Resent) -> None:
    if connection := _connections.get(resent.player):
        connection.on_resent(resent)


def _on_still_waiting(probe: StillWaiting) -> None:
    if connection := _connections.get(probe.player):
        bus.reply(connection.conversations.on_still_waiting(probe))
    else:
        backlog = _away.get(probe.player)
        seconds, queued = backlog.time_used(probe) if backlog else (None, False)
        bus.reply(Listening(probe.player, probe.line, probe.number, False, seconds, queued))


def _on_roll_call(call: RollCall) -> None:
    called = [connection for player in call.players if (connection := _connections.get(player))]
    for connection in called:
        connection.answered_roll_call &= connection in _awaited
        connection.ping()
    if called and not _awaited:
        asyncio.get_running_loop().call_later(SECONDS_BETWEEN_REPORTS, _report_present)
    _awaited.update(called)


def _report_present() -> None:
    present = [it for it in _awaited if it.answered_roll_call]
    _awaited.difference_update(present)
    _awaited.intersection_update(_connections.values())
    if present:
        bus.to_workers(Present([it.identity.player for it in present]))
    if _awaited:
        asyncio.get_running_loop().call_later(SECONDS_BETWEEN_REPORTS, _report_present)


bus.subscribe(RollCall, _on_roll_call)
bus.subscribe(Announced, _on_announced)
bus.subscribe(Joined, _on_joined)
bus.subscribe(ToPlayer, _on_message)
bus.subscribe(Resent, _on_resent)
bus.subscribe(StillWaiting, _on_still_waiting)
