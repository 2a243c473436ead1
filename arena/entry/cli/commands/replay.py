"""Open a stored match's replay in the browser. It needs no running server."""

import webbrowser

from arena.core.matches.records import public_match
from arena.entry.cli.arguments import Arguments, Parser
from arena.entry.cli.match_files import page_path, write_page
from games.errors import Refusal


def describe(parser: Parser) -> None:
    parser.add("match", "NUMBER", "the match's number", type=int)
    parser.add("--html", "FILE", "write it here, and open nothing", type=page_path)


def run(args: Arguments) -> None:
    match = public_match(args.match)
    if not match.ended:
        raise Refusal(f"Match {match.pk} has not ended yet.")
    # Not among the temporary files, which a browser from a Snap or Flatpak cannot read.
    path = args.html or page_path(f"{match.game}-{match.pk}.html")
    write_page(path, match)
    if not args.html:
        webbrowser.open(path.resolve().as_uri())
