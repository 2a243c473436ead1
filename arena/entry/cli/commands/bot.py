"""Serve a house bot over its game's HTTP protocol."""

from arena.base.addresses import bracketed
from arena.base.calls.house_server import HouseBotServer
from arena.entry.cli.arguments import Arguments, Parser
from games.registry import get_game


def describe(parser: Parser) -> None:
    parser.add_game()
    parser.add("name", "NAME", "a house bot, such as random or champion")
    parser.add("--host", "HOST", "the address to listen on; by default, all", default="0.0.0.0")
    parser.add_port(6001)


def run(args: Arguments) -> None:
    game = get_game(args.game)
    strategy = game.house_bot(args.name.strip().lower().removeprefix("house:"))
    host = args.host.strip().strip("[]")
    with HouseBotServer(game, strategy, host, args.port) as server:
        shown = "localhost" if host in ("", "0.0.0.0", "::") else bracketed(host)
        url = f"http://{shown}:{server.server_address[1]}"
        print(f"{strategy.name} plays {game.title} at {url} until Ctrl-C.", flush=True)
        server.serve_forever()
