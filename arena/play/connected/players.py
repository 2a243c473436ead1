"""The players that this web process looks after: those connected to it, and those that are connected nowhere."""

import asyncio
import math
import secrets

from arena.base import bus, limits
from arena.base.actors import Actor
from arena.base.bus.messages import Announced
from arena.base.database import in_thread
from arena.base.errors import TooMany
from arena.base.web.connections import is_this_machine
from arena.base.web.room_watch import SECONDS_BETWEEN_TICKS, clock, roll_caller
from arena.play.connected import database_sync, messages
from arena.play.connected.bus_messages import Ended, Holding, Joined, OpenLines, Said, TimeUsed
from arena.play.connected.connection import Connection
from arena.play.connected.identities import UNKNOWN, Identity, identify
from arena.play.connected.messages import FLOOD, Dismissal
from arena.play.connected.player import ConnectedPlayer

LONGEST_TOKEN = 200
SECONDS_HELD_ELSEWHERE = 3
_THIS_PROCESS = secrets.token_hex(4)

_connections: dict[str, Connection] = {}
_players: dict[str, ConnectedPlayer] = {}
_elsewhere_until: dict[str, float] = {}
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
    identity: Identity,
    ip: str,
    connection_id: str,
    capacity: int | None,
    after: dict[str, int],
    stage: int = 0,
) -> Connection:
    """The caller then has its player `ask_for_missed`, and in the end calls `leave`. Raises `Dismissal`."""
    if older := _connections.get(identity.player):
        if older.id > connection_id:
            raise _replaced()
        _give_way(older, connection_id)
    _elsewhere_until.pop(identity.player, None)
    player = _players.get(identity.player) or _look_after(identity.player)
    connection = Connection(identity, player, connection_id, capacity, _database_sync.take_request)
    connection.is_local = is_this_machine(ip)
    player.connect(connection.send, capacity, after, connection.is_local)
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
        connection.player.disconnect()
        _database_sync.wake()


def _look_after(key: str) -> ConnectedPlayer:
    if not clock.is_ticking:
        clock.tick()
        asyncio.get_running_loop().call_soon(_tick, -math.inf)
    _players[key] = ConnectedPlayer(key, roll_caller)
    return _players[key]


def _player(key: str) -> ConnectedPlayer | None:
    """`None` if another web process holds it."""
    return _players.get(key) or (None if _elsewhere_until.get(key, 0) > clock() else _look_after(key))


def _tick(announced_at: float) -> None:
    clock.tick()
    if clock() - announced_at > 1 and _connections:
        announced_at = clock()
        bus.to_web(Holding(_THIS_PROCESS, list(_connections)))
    clock.is_ticking = bool(_players)
    if _players:
        asyncio.get_running_loop().call_later(SECONDS_BETWEEN_TICKS, _tick, announced_at)
    for key, player in list(_players.items()):
        player.tick()
        if not player.channels and key not in _connections:
            del _players[key]


def _announce(connection: Connection) -> None:
    bus.to_web(Joined(connection.identity.player, connection.id, connection.stage, _THIS_PROCESS))


def _replaced() -> Dismissal:
    return Dismissal("replaced", "A newer connection plays for this player now, so this one stops.")


def _give_way(connection: Connection, to_id: str) -> None:
    del _connections[connection.identity.player]
    connection.player.disconnect()
    moved = Dismissal("moved", "This session goes on in another process.", retry=True)
    connection.dismiss(moved if connection.id == to_id else _replaced())


def _on_joined(other: Joined) -> None:
    if other.process == _THIS_PROCESS:
        return
    if connection := _connections.get(other.player):
        if (connection.id, connection.stage) > (other.connection_id, other.stage):
            _announce(connection)
            return
        _give_way(connection, other.connection_id)
    _on_holding(Holding(other.process, [other.player]))


def _on_holding(other: Holding) -> None:
    for key in other.players if other.process != _THIS_PROCESS else ():
        if key not in _connections:
            _elsewhere_until[key] = clock() + SECONDS_HELD_ELSEWHERE
            if player := _players.pop(key, None):
                player.hand_over()


def _on_said(said: Said) -> None:
    if connection := _connections.get(said.player):
        connection.pass_on(said)
    elif player := _player(said.player):
        player.on_said(said)


def _on_open_lines(news: OpenLines) -> None:
    for line in news.lines:
        if player := _player(line[0]):
            player.on_open_line(line)


def _on_ended(ended: Ended) -> None:
    if player := _players.get(ended.player):
        player.on_ended(ended)


def _on_time_used(news: TimeUsed) -> None:
    if player := _players.get(news.player):
        player.on_time_used(news)


def _on_announced(announced: Announced) -> None:
    for connection in _connections.values():
        if connection.identity.bot_id:
            connection.send(messages.write("announcement", message=f"The organiser says: {announced.text}"))


def _return_polls(hard: bool) -> list[str]:
    """A poll that is answered early is followed by another. The web server itself pings the websockets."""
    polling = {key: it for key, it in _connections.items() if it.polls and not it.is_local}
    for connection in polling.values():
        connection.ping()
    return list(polling)


roll_caller.askers.append(_return_polls)
bus.subscribe(Announced, _on_announced)
bus.subscribe(Joined, _on_joined)
bus.subscribe(Holding, _on_holding)
bus.subscribe(Said, _on_said)
bus.subscribe(OpenLines, _on_open_lines)
bus.subscribe(Ended, _on_ended)
bus.subscribe(TimeUsed, _on_time_used)
