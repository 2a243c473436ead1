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
    from arena.features.hosting.connecting import Registry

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
    from arena.features.hosting.connecting import Connector, Registry
    from arena.features.hosting.keeper import Keeper
    from arena.features.kits.signing_up import DistantArena
    from games.registry import get_game

    typed = arguments.split_players(args.bots)
    found = [read_submissions(player) for player in typed]
    token = (args.token or os.environ.get("ARENA_TOKEN", "")).strip()
    registry = Registry(
        DistantArena.at(args.arena, args.door, args.organiser_token or token, OTHER_WAYS), token
    )
    if found == [None]:
        _relay(args, registry)
        return None
    if None in found or not found:
        raise Refusal("Give files, folders or commands, or else the URL of a single bot.")
    submissions = [submission for some in found for submission in some or ()]
    if len(submissions) > 1 and (token or args.name):
        raise Refusal(
            "A token or --name is for one bot. Without them, each file is registered under its own name."
        )
    game = get_game(args.game) if args.game else registry.game_of(submissions)
    with Keeper(args.run_with, files.LINES_SHOWN_OF_MANY) as keeper:
        Connector(keeper, registry, game, typed, args.name).run()
    return 1


def _relay(args: argparse.Namespace, registry: "Registry") -> None:
    from arena.base.addresses import parse_address
    from arena.base.names import printable
    from arena.features.hosting.client import Dismissed
    from arena.features.hosting.relay import Relay

    bot, tokens = parse_address(args.bots[0]), iter([registry.token])
    if not registry.token:
        game, name, bot = _introduce(bot, args.game, args.name)
        tokens = registry.own_tokens(game, name)
    token = next(tokens)
    while token:
        try:
            Relay(registry.arena.url, token, bot, lambda words: print(printable(words), flush=True)).run()
        except Dismissed as dismissed:
            if not dismissed.refuses_the_token or not (token := next(tokens, "")):
                raise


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
