"""Write every move of a stored tournament to a CSV file."""

from arena.core.tournaments.history import find_tournament
from arena.entry.cli.arguments import Arguments, Parser
from arena.entry.cli.match_files import rounds_path, write_rounds


def describe(parser: Parser) -> None:
    parser.add("tournament", "TOURNAMENT", "its number", type=int)
    parser.add("file", "FILE", "by default rounds.csv", nargs="?", default="rounds.csv")


def run(args: Arguments) -> None:
    write_rounds(rounds_path(args.file), find_tournament(args.tournament).matches)
