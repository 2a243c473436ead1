"""Finds the game and the token of each bot that `arena connect` plays, and registers it if need be."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from urllib.parse import urlsplit

from arena.base.addresses import Address
from arena.base.names import read_name
from arena.features.kits.signing_up import DistantArena
from arena.features.submissions.submission import Submission
from arena.play.discovery.pinging import ping_once
from games.contract import Game
from games.errors import Refusal
from games.registry import all_games, get_game

KITS_SETTING = r'(?im)^[\w ]*\b{} = (?:URI\()?"([^"]+)"'
THIS_MACHINE = ("localhost", "127.0.0.1", "::1")
PING_SECONDS = 5


def tokens_for(arena: DistantArena, game: Game, name: str, source: str = "") -> Iterator[str]:
    """Those to try in turn: a whole kit's own if it is for this arena, a remembered one and a new one."""
    url, token = (re.search(KITS_SETTING.format(it), source) for it in ("arena", "token"))
    here = urlsplit(arena.url)
    if url and token and (here.hostname in THIS_MACHINE or here.netloc == urlsplit(url[1]).netloc):
        yield token[1]
    yield arena.remembered_token(game.slug, name)
    arena.forget_token(game.slug, name)
    yield arena.remembered_token(game.slug, name)


def game_of(arena: DistantArena, submissions: Sequence[Submission]) -> Game:
    """The one that a kit's first line names, or else that of the arena's event."""
    headings = {submission.source().partition(". Run it")[0].lstrip("#/ ") for submission in submissions}
    named = [game for game in all_games().values() if f"A bot for {game.title}" in headings]
    return named[0] if len(named) == 1 else get_game(arena.game())


def introduce(bot: Address, typed_game: str | None, typed_name: str | None) -> tuple[Game, str, Address]:
    """An HTTP bot's game, name and address for that game: as typed, or else as its /ping gives them."""
    result = ping_once(bot, PING_SECONDS)
    games = result.ping.games if result.ping else {}
    name = typed_name or (result.ping and result.ping.name)
    if not name or not (typed_game or len(games) == 1):
        cause = f"Nothing listens at {bot.url}. Start the bot first, or add"
        if result.connected:
            cause = f"{bot.url_of('/ping')} does not give the bot's name and one game. Add"
        raise Refusal(f"{cause} --name and --game to register it, or --token from the join page.")
    game = get_game(typed_game or next(iter(games)))
    game.read_dialect(bot.dialect)
    return game, read_name(name), replace(games.get(game.slug, bot), dialect=bot.dialect)
