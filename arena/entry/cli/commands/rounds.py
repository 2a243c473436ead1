"""Write every move of a stored tournament to a CSV file."""

import argparse

from arena.entry.cli import rounds_file


def describe(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("tournament", metavar="TOURNAMENT", type=int, help="its number")
    parser.add_argument("file", metavar="FILE", nargs="?", default="rounds.csv", help="by default rounds.csv")


def run(args: argparse.Namespace) -> None:
    from arena.entry.boot import boot

    path = rounds_file.free_path(args.file)
    boot()
    from arena.core.tournaments.history import find_tournament

    rounds_file.write(path, find_tournament(args.tournament).matches)
