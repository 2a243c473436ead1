"""Serve a house bot over its game's HTTP protocol."""

import argparse

from arena.entry.cli import arguments


def describe(parser: argparse.ArgumentParser) -> None:
    arguments.add_game(parser)
    parser.add_argument("name", metavar="NAME", help="a house bot, such as random or champion")
    parser.add_argument("--host", default="0.0.0.0", help="the address to listen on; by default, all")
    parser.add_argument("--port", type=arguments.port, default=6001, help="by default 6001")


def run(args: argparse.Namespace) -> None:
    from arena.base.addresses import bracketed
    from arena.base.calls.house_server import HouseBotServer
    from games.registry import get_game

    game = get_game(args.game)
    strategy = game.house_bot(args.name.strip().lower().removeprefix("house:"))
    host = args.host.strip().strip("[]")
    with HouseBotServer(game, strategy, host, args.port) as server:
        shown = "localhost" if host in ("", "0.0.0.0", "::") else bracketed(host)
        url = f"http://{shown}:{server.server_address[1]}"
        print(f"{strategy.name} plays {game.title} at {url} until Ctrl-C.", flush=True)
        server.serve_forever()
