"""Relay an unchanged HTTP bot to an arena, from behind a firewall that lets nothing in."""

import argparse
import os
from dataclasses import replace
from typing import TYPE_CHECKING

from games.errors import Refusal

if TYPE_CHECKING:
    from arena.base.addresses import Address

PING_SECONDS = 5


def describe(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("arena", metavar="ARENA_URL", help="the arena's address, as on its front page")
    parser.add_argument(
        "bot", metavar="BOT_URL", help="where the bot listens; #form or the like picks a dialect"
    )
    parser.add_argument("--token", help="the bot's token from the join page; ARENA_TOKEN can hold it")
    parser.add_argument("--game", help="without a token: the game to check it for, if its /ping does not say")
    parser.add_argument("--name", help="without a token: the name to check, if its /ping does not say")


def run(args: argparse.Namespace) -> None:
    from arena.base.addresses import parse_address
    from arena.base.names import printable
    from arena.play.connected.addresses import arena_url, socket_url
    from arena.play.connected.relay import Relay, TokenRefused
    from arena.play.connected.signing_up import forget_token, remembered_token

    def relay(token: str, bot: "Address") -> None:
        Relay(socket_url(arena), token, bot, lambda words: print(printable(words), flush=True)).run()

    arena, bot = arena_url(args.arena), parse_address(args.bot)
    if token := (args.token or os.environ.get("ARENA_TOKEN", "")).strip():
        relay(token, bot)
        return
    game, name, bot = _introduce(bot, args.game, args.name)
    try:
        relay(remembered_token(arena, game, name), bot)
    except TokenRefused as refusal:
        forget_token(arena, game, name)
        raise Refusal(f"{refusal} Run this again to check {name} anew.") from None


def _introduce(bot: "Address", typed_game: str | None, typed_name: str | None) -> tuple[str, str, "Address"]:
    """The bot's game, name and address for that game: as typed, or else as its /ping gives them."""
    from arena.base.names import read_name
    from arena.play.discovery.pinging import ping_once
    from games.registry import get_game

    result = ping_once(bot, PING_SECONDS)
    ping = result.ping
    games = ping.games if ping else {}
    name = typed_name or (ping.name if ping else "")
    if not name or not (typed_game or len(games) == 1):
        cause = (
            f"{bot.url_of('/ping')} does not give the bot's name and one game. Add"
            if result.connected
            else f"Nothing listens at {bot.url}. Start the bot first, or add"
        )
        raise Refusal(f"{cause} --name and --game to check it, or --token from the join page.")
    game = get_game(typed_game or next(iter(games)))
    game.read_dialect(bot.dialect)
    return game.slug, read_name(name), replace(games.get(game.slug, bot), dialect=bot.dialect)
