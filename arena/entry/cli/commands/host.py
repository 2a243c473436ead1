"""Play every bot's newest hand-in in the sandbox, so that a league goes on with the laptops shut."""

import os
from urllib.parse import urlsplit

from arena.base.awake import kept_awake
from arena.entry.boot import boot
from arena.entry.cli.arguments import Arguments, Parser
from arena.features.hosting.hand_ins import Host
from arena.features.hosting.loop import HostingLoop
from arena.features.hosting.registering import THIS_MACHINE
from arena.features.kits.signing_up import DistantArena
from arena.play.connected.addresses import arena_url
from games.errors import Refusal

ADVICE = "Give --organiser-token, which `arena token` prints on the arena's machine."


def describe(parser: Parser) -> None:
    parser.add("arena", "ARENA_URL", "by default the arena on this machine", nargs="?", default="127.0.0.1")
    parser.add("--organiser-token", "TOKEN", "for another machine's arena; ARENA_TOKEN can hold it")
    parser.add_run_with()


def run(args: Arguments) -> None:
    url, token = arena_url(args.arena), args.organiser_token or os.environ.get("ARENA_TOKEN", "")
    with kept_awake(), HostingLoop(args.run_with, lines_shown=0) as loop:
        # It is tested now, and not when the first hand-in comes and nobody is looking.
        loop.programs.starter.sandbox_for(is_own=False)
        Host(loop, DistantArena.at(url, None, token or _own_token(url), ADVICE))
        loop.run_until(lambda: False)


def _own_token(url: str) -> str:
    if urlsplit(url).hostname not in THIS_MACHINE:
        raise Refusal(ADVICE)
    boot()
    from arena.core.accounts.tokens import issue_organiser_token

    return issue_organiser_token()
