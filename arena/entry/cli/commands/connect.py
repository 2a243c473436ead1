"""Keep files playing in a running arena, or relay an HTTP bot to it from behind a firewall."""

import argparse
import os
from dataclasses import replace
from typing import TYPE_CHECKING

from arena.entry.cli import arguments, files
from arena.features.submissions.players import read_submissions
from games.errors import Refusal

if TYPE_CHECKING:
    from arena.base.addresses import Address
    from arena.features.kits.signing_up import DistantArena

PING_SECONDS = 5
OTHER_WAYS = "Give --token for a bot that was entered on the site, or --organiser-token from `arena token`."


def describe(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("arena", metavar="ARENA_URL", help="the arena's address, as on its front page")
    parser.add_argument(
        "bots",
        metavar="PLAYER",
        nargs="+",
        help="files, folders or run:COMMAND; or one bot's URL, where #form or the like picks a dialect",
    )
    parser.add_argument("--token", help="the bot's token from the join page; ARENA_TOKEN can hold it")
    parser.add_argument(
        "--game", help="without a token: the game to register it for, if its /ping does not say"
    )
    parser.add_argument("--name", help="without a token: the name to register, if its /ping does not say")
    parser.add_argument(
        "--organiser-token",
        metavar="TOKEN",
        help="from `arena token`: registers bots for a class, or beyond one owner's limit",
    )
    arguments.add_door(parser)
    arguments.add_run_with(parser)


def run(args: argparse.Namespace) -> int | None:
    from arena.features.kits.signing_up import DistantArena

    found = [read_submissions(player) for player in arguments.split_players(args.bots)]
    token = (args.token or os.environ.get("ARENA_TOKEN", "")).strip()
    arena = DistantArena.at(args.arena, args.door, args.organiser_token or token, OTHER_WAYS)
    if found == [None]:
        _relay(args, arena, token)
        return None
    if None in found or not found:
        raise Refusal("Give files, folders or commands, or else the URL of a single bot.")
    from arena.features.files.connecting import Registry, keep_connected

    submissions = [submission for some in found for submission in some or ()]
    if len(submissions) > 1 and (token or args.name):
        raise Refusal(
            "A token or --name is for one bot. Without them, each file is registered under its own name."
        )
    if args.name:
        submissions = [replace(submissions[0], name=args.name)]
    keep_connected(Registry(arena, token), args.game, submissions, args.run_with, files.LINES_SHOWN_OF_MANY)
    return 1


def _relay(args: argparse.Namespace, arena: "DistantArena", token: str) -> None:
    from arena.base.addresses import parse_address
    from arena.base.names import printable
    from arena.play.connected.addresses import socket_url
    from arena.play.connected.relay import Relay, TokenRefused

    def relay(token: str, bot: "Address") -> None:
        Relay(socket_url(arena.url), token, bot, lambda words: print(printable(words), flush=True)).run()

    bot = parse_address(args.bots[0])
    if token:
        relay(token, bot)
        return
    game, name, bot = _introduce(bot, args.game, args.name)
    try:
        relay(arena.remembered_token(game, name), bot)
    except TokenRefused as refusal:
        arena.forget_token(game, name)
        raise Refusal(f"{refusal} Run this again to register {name} anew.") from None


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
        raise Refusal(f"{cause} --name and --game to register it, or --token from the join page.")
    game = get_game(typed_game or next(iter(games)))
    game.read_dialect(bot.dialect)
    return game.slug, read_name(name), replace(games.get(game.slug, bot), dialect=bot.dialect)
