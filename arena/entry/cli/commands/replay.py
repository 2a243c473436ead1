"""Open a stored match's replay in the browser. It needs no running server."""

import argparse
import webbrowser

from arena.entry.cli import replay_file
from games.errors import Refusal


def describe(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("match", metavar="NUMBER", type=int, help="the match's number")
    parser.add_argument(
        "--html", metavar="FILE", type=replay_file.page_path, help="write it here, and open nothing"
    )


def run(args: argparse.Namespace) -> None:
    from arena.entry.boot import boot

    boot(site=True)
    from arena.core.matches.records import public_match

    match = public_match(args.match)
    if not match.ended:
        raise Refusal(f"Match {match.pk} has not ended yet.")
    # Not among the temporary files, which a browser from a Snap or Flatpak cannot read.
    path = args.html or replay_file.page_path(f"{match.game}-{match.pk}.html")
    replay_file.write(path, match)
    if not args.html:
        webbrowser.open(path.resolve().as_uri())
