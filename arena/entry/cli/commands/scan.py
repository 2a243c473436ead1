"""List the players that answer on the network. It needs no running server."""

from arena.entry.cli import output
from arena.entry.cli.arguments import Arguments, Parser
from arena.play.discovery.scanning import NetworkScan, game_in_hand, what_to_check
from games.registry import get_game


def describe(parser: Parser) -> None:
    parser.add("--game", "GAME", "also try this game's usual ports; by default the event's game")
    parser.add_json()


def run(args: Arguments) -> None:
    in_hand = get_game(args.game) if args.game else game_in_hand()
    search = NetworkScan(in_hand)
    for network in search.networks:
        output.report(f"Scanning {network}")
    with output.progress_bar("Scanning") as show:
        for _ in search.run():
            show(search.probed, search.total, f"{len(search.players)} found")
    players = sorted((player.name, player.game, player.address.url) for player in search.players)
    if search.problem:
        output.report(search.problem)
    if args.json:
        output.print_json([{"name": name, "url": url, "game": game} for name, game, url in players])
    elif players:
        output.print_columns(("player", "game", "url"), players)
    elif not search.problem:
        print("No players found.", *what_to_check(search.networks, in_hand), sep="\n- ")
