"""Hand a bot's code in to a running arena: a file, a zip or a folder. Changed code is the bot's next version."""

import os
from pathlib import Path
from urllib.parse import urlencode

from arena.base.names import printable
from arena.entry.cli.arguments import Arguments, Parser
from arena.features.joining.code.packing import kit_setting, pack
from arena.features.kits.signing_up import DistantArena
from games.errors import Refusal


def describe(parser: Parser) -> None:
    parser.add("arena", "ARENA_URL", "by default the address in the kit", nargs="?")
    parser.add("path", "FILE", "a source file, a zip or a folder, of at most 1 MB")
    parser.add("--token", "TOKEN", "the bot's token; by default ARENA_TOKEN, or the one in the kit")


def run(args: Arguments) -> None:
    filename, content = pack(Path(os.path.abspath(os.path.expanduser(args.path))))
    url = args.arena or kit_setting(content, "ARENA")
    token = args.token or os.environ.get("ARENA_TOKEN") or kit_setting(content, "TOKEN")
    if not (url and token):
        raise Refusal(
            f"{filename} is not a kit with the arena's address and a token in it. "
            "Give both, as on your bot's page: arena submit ARENA_URL FILE --token TOKEN"
        )
    arena = DistantArena.at(url, None, token, "")
    bot = arena.ask("take that token", "/api/sign-in", lambda bots: bots[0], {"code": arena.token})
    route = f"/api/bots/{bot['id']}/hand-ins?{urlencode({'filename': filename})}"
    kept = arena.ask(f"take {filename}", route, dict, content)
    print(printable(f"The arena keeps {kept['filename']} as version {kept['version']} of {bot['name']}."))
    if kept["passed"] is None:
        print(f"If the organiser hosts it, the result of its check appears at {arena.url}/bots/{bot['id']}")
    else:
        print(printable(f"It {'passed' if kept['passed'] else 'failed'} its check. {kept['check_message']}"))
