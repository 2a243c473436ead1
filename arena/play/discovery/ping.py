"""Reads what a server says of itself at `GET /ping` or in its game's own way. Anyone may have written it."""

from collections.abc import Iterable
from dataclasses import dataclass

import pyjson5

from arena.base.addresses import Address, clean_path, parse_address
from arena.base.limits import NAME_LENGTH
from arena.base.names import printable
from games.contract import Call
from games.errors import BadMove, Refusal
from games.registry import all_games, get_game

PING = Call("GET", "/ping")
LONGEST_ID = 200
MOST_GAMES = 100


@dataclass(frozen=True)
class Ping:
    name: str
    id: str
    games: dict[str, Address]
    """Where the server plays each of the arena's games."""
    assumed: bool = False
    """The reply named no games, so `games` is only what such a reply usually means."""
    sha256: str = ""
    """Of a kit's file."""


def read_ping(address: Address, body: bytes) -> Ping | None:
    """`None` unless the reply is a player's."""
    try:
        reply = pyjson5.decode(body.decode("utf-8-sig", "replace"))
    except pyjson5.Json5Exception:
        return None
    if not isinstance(reply, dict) or not (name := _text(reply.get("name"))[:NAME_LENGTH].strip()):
        return None
    stated = reply.get("games")
    if not isinstance(stated, dict):
        stated = {slug: "" for slug, game in all_games().items() if game.assumed_by_ping}
    games = {}
    for game, prefix in list(stated.items())[:MOST_GAMES]:
        try:
            games[get_game(game).slug] = _below(address, prefix)
        except (Refusal, ValueError):
            continue
    identity, sha256 = _text(reply.get("id"))[:LONGEST_ID], _text(reply.get("sha256"))[:64]
    return Ping(name, identity, games, stated is not reply.get("games"), sha256)


def read_about(address: Address, body: bytes, game: str, usual_name: str) -> Ping | None:
    """The same for the reply to a protocol's `about` call, which need not hold a name."""
    try:
        about = get_game(game).protocol.read_about(body)
    except BadMove:
        return None
    return Ping((_text(about.get("name")).strip() or usual_name)[:NAME_LENGTH].strip(), "", {game: address})


def games_with_about(slugs: Iterable[str]) -> tuple[str, ...]:
    """Those whose bots describe themselves with a call of their own."""
    return tuple(slug for slug in slugs if slug in all_games() and all_games()[slug].protocol.about)


def _text(value: object) -> str:
    if isinstance(value, int) and not isinstance(value, bool) and abs(value) < 10**NAME_LENGTH:
        return str(value)
    return printable(value) if isinstance(value, str) else ""


def _below(address: Address, prefix: object) -> Address:
    """Only the path is taken from a prefix, so it cannot send the arena to another scheme, host or port."""
    if not isinstance(prefix, str) or (prefix and prefix[0] != "/") or prefix.startswith("//"):
        raise ValueError("a prefix is empty, or a path with one leading slash")
    path = clean_path(prefix)
    # A server that also answers `/ping` under its prefix names the same prefix there.
    return parse_address(address.url_of("" if path == address.path else path))
