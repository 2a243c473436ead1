"""Play every bot's newest hand-in in the sandbox, so that a league goes on with the laptops shut."""

import argparse
import os
from typing import NoReturn
from urllib.parse import urlsplit

from arena.entry.cli import arguments
from arena.features.submissions.submission import Submission
from games.errors import Refusal


def describe(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "arena",
        metavar="ARENA_URL",
        nargs="?",
        default="http://127.0.0.1:3100",
        help="the arena's address; by default the one on this machine",
    )
    parser.add_argument(
        "--organiser-token",
        metavar="TOKEN",
        default=os.environ.get("ARENA_TOKEN", ""),
        help="from `arena token`, for an arena on another machine; ARENA_TOKEN can hold it",
    )
    arguments.add_run_with(parser)


def run(args: argparse.Namespace) -> NoReturn:
    from arena.base.awake import kept_awake
    from arena.features.hosting.hand_ins import Host, Site
    from arena.features.hosting.keeper import Keeper
    from arena.play.connected.addresses import arena_url
    from games.registry import all_games

    url = arena_url(args.arena)
    with kept_awake(), Keeper(args.run_with, lines_shown=0) as keeper:
        # Now, and not when the first hand-in comes and nobody is looking.
        any_game = next(iter(all_games().values()))
        keeper.programs_for(any_game).starter.require_a_way(Submission("", is_own=False))
        Host(keeper, Site(url, args.organiser_token.strip() or _own_token(url)))
        while True:
            keeper.turn()


def _own_token(url: str) -> str:
    from arena.entry.boot import boot
    from arena.features.hosting.connecting import THIS_MACHINE

    if urlsplit(url).hostname not in THIS_MACHINE:
        raise Refusal("Add --organiser-token, which `arena token` gives on the arena's machine.")
    boot()
    from arena.core.accounts.tokens import issue_organiser_token

    return issue_organiser_token()
