"""Reads a player as commands and the API take it:

`house:NAME`, `bot:ID`, `human` or a URL, after an optional `LABEL=`.
"""

import re
import secrets
from collections.abc import Sequence
from dataclasses import dataclass, replace

from arena.base.actors import OPERATOR, Actor
from arena.base.addresses import parse_address, resolve
from arena.base.limits import NAME_LENGTH
from arena.base.names import read_name, tell_apart
from arena.core.bots import policy, presence
from arena.core.bots.models import Bot, Kind
from games.contract import Game
from games.errors import Refusal

# A `=` in a URL comes after a `/` or a `?`, which a label therefore cannot hold.
LABELLED = re.compile(r"(?:([^=/?]*)=)?(.*)", re.DOTALL)


@dataclass(frozen=True)
class Player:
    name: str
    bot: Bot | None
    """`None` for a person."""
    dialect: str = ""
    """In place of the bot's own."""


def read_players(game: Game, typed: Sequence[str], actor: Actor) -> list[Player]:
    """The players under distinct names. May resolve host names, so call it outside a transaction."""
    house = {bot.strategy: bot for bot in Bot.objects.filter(kind=Kind.HOUSE, game=game.slug)}
    players = [_read_player(game, text, actor, house) for text in typed]
    seated: dict[str, int] = {}
    for seat, player in enumerate(players, 1):
        if player.bot and player.bot.key and (first := seated.setdefault(player.bot.key, seat)) != seat:
            raise Refusal(
                f"Players {first} and {seat} are the same bot, {player.name}, which can take only one seat. "
                "Start a second copy on another port."
            )
    names = tell_apart(player.name for player in players)
    return [replace(player, name=name) for player, name in zip(players, names, strict=True)]


def _read_player(game: Game, typed: str, actor: Actor, house: dict[str, Bot]) -> Player:
    label, target = (part.strip() for part in LABELLED.findall(typed)[0])
    scheme, _, rest = (part.strip() for part in target.lower().partition(":"))
    if not target:
        raise Refusal("A player is missing: give house:NAME or a URL.")
    if scheme == "house":
        bot = house[game.house_bot(rest).name]
        player = Player(bot.shown_name, bot)
    elif scheme == "bot" and rest.isdecimal():
        bot = _registered(game, rest, actor)
        player = Player(bot.shown_name, bot)
    elif target.lower() == "human":
        player = Player("Human", None)
    elif target.lower() in game.house_bots:
        raise Refusal(f"{target} is no URL. For the house bot, write house:{target.lower()}.")
    else:
        player = _at_url(game, target, actor)
    return replace(player, name=read_name(label)) if label else player


def _registered(game: Game, number: str, actor: Actor) -> Bot:
    bot = policy.playable_bot(actor, int(number[:18]))
    if bot.game != game.slug:
        raise Refusal(f"{bot.name} plays {bot.game}, not {game.slug}.")
    return bot


def _at_url(game: Game, typed: str, actor: Actor) -> Player:
    actor.require_organiser("play a bot by its URL")
    address = parse_address(typed)
    dialect = game.read_dialect(address.dialect) if address.dialect else ""
    key = resolve(address).key
    same = Bot.objects.filter(game=game.slug, kind=Kind.HTTP, key=key).exclude(policy.BARRED)
    known = list(same.order_by("unlisted", "-pk"))
    # A name is public and an address is private, so only at the command line is a bot named by its address.
    place = f"{address.host}:{address.port}{address.path}"[:NAME_LENGTH]
    name = known[0].name if known else place if actor is OPERATOR else f"Bot {secrets.token_hex(2)}"
    # Another URL of a known bot gets its own row, since bots check the Host header. Both rows have the same key.
    bot = next((bot for bot in known if bot.url == address.url), None)
    if bot is None:
        bot = Bot(name=name, game=game.slug, kind=Kind.HTTP, url=address.url, key=key, unlisted=True)
        bot.dialect = known[0].dialect if known else ""
        presence.start_unheard(bot).save()
    return Player(bot.shown_name, bot, dialect)
