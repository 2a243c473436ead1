"""Keep files playing in a running arena, or relay an HTTP bot to it from behind a firewall."""

import argparse
import os
from dataclasses import replace
from typing import TYPE_CHECKING

from arena.entry.cli import arguments, files
from arena.features.files.submissions import read_submissions
from games.errors import Refusal

if TYPE_CHECKING:
    from arena.base.addresses import Address

PING_SECONDS = 5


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
        help="from `arena token`: registers files beyond one owner's limit",
    )
    arguments.add_run_with(parser)


def run(args: argparse.Namespace) -> int | None:
    found = [read_submissions(player) for player in arguments.split_players(args.bots)]
    if found == [None]:
        _relay(args)
        return None
    if None in found or not found:
        raise Refusal("Give files, folders or commands, or else the URL of a single bot.")
    from arena.features.files.connecting import Registry, keep_connected
    from arena.play.connected.addresses import arena_url

    submissions = [submission for some in found for submission in some or ()]
    token = (args.token or os.environ.get("ARENA_TOKEN", "")).strip()
    if len(submissions) > 1 and (token or args.name):
        raise Refusal(
            "A token or --name is for one bot. Without them, each file is registered under its own name."
        )
    if args.name:
        submissions = [replace(submissions[0], name=args.name)]
    registry = Registry(arena_url(args.arena), token, (args.organiser_token or "").strip())
    keep_connected(registry, args.game, submissions, args.run_with, files.LINES_SHOWN_OF_MANY)
    return 1


def _relay(args: argparse.Namespace) -> None:
    from arena.base.addresses import parse_address
    from arena.base.names import printable
    from arena.play.connected.addresses import arena_url, socket_url
    from arena.play.connected.relay import Relay, TokenRefused
    from arena.play.connected.signing_up import forget_token, remembered_token

    def relay(token: str, bot: "Address") -> None:
        Relay(socket_url(arena), token, bot, lambda words: print(printable(words), flush=True)).run()

    arena, bot = arena_url(args.arena), parse_address(args.bots[0])
    if token := (args.token or os.environ.get("ARENA_TOKEN", "")).strip():
        relay(token, bot)
        return
    game, name, bot = _introduce(bot, args.game, args.name)
    try:
        relay(remembered_token(arena, game, name), bot)
    except TokenRefused as refusal:
        forget_token(arena, game, name)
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
