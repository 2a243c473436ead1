"""Keep files playing in a running arena, or relay an HTTP bot to it from behind a firewall."""

import os

from arena.base.addresses import parse_address
from arena.entry.cli.arguments import Arguments, Parser
from arena.entry.cli.output import LINES_SHOWN_OF_MANY
from arena.features.hosting.connecting import Connector
from arena.features.hosting.loop import HostingLoop
from arena.features.hosting.registering import game_of, introduce, tokens_for
from arena.features.hosting.relay import Relay
from arena.features.kits.signing_up import DistantArena
from arena.features.submissions.players import read_submissions, split_players
from games.errors import Refusal
from games.registry import get_game

OTHER_WAYS = "Give --token for a bot that was entered on the site, or --organiser-token from `arena token`."


def describe(parser: Parser) -> None:
    parser.add("arena", "ARENA_URL", "the arena's address, as on its front page")
    parser.add("bots", "PLAYER", "files, folders or run:COMMAND; or one bot's URL#dialect", nargs="+")
    parser.add("--token", "TOKEN", "the bot's token from the join page; ARENA_TOKEN can hold it")
    parser.add("--game", "GAME", "without a token: the game to register it for, if its /ping does not say")
    parser.add("--name", "NAME", "without a token: the name to register, if its /ping does not say")
    parser.add("--organiser-token", "TOKEN", "from `arena token`: registers a whole class's bots")
    parser.add_door()
    parser.add_run_with()


def run(args: Arguments) -> int:
    typed = split_players(args.bots)
    found = [read_submissions(player) for player in typed]
    token = (args.token or os.environ.get("ARENA_TOKEN", "")).strip()
    arena = DistantArena.at(args.arena, args.door, args.organiser_token or token, OTHER_WAYS)
    if found == [None] and token:
        Relay(arena.url, [token], parse_address(typed[0])).run()
    elif found == [None]:
        game, name, bot = introduce(parse_address(typed[0]), args.game, args.name)
        Relay(arena.url, tokens_for(arena, game, name), bot).run()
    elif None in found or not found:
        raise Refusal("Give files, folders or commands, or else the URL of a single bot.")
    else:
        submissions = [submission for some in found for submission in some or ()]
        if len(submissions) > 1 and (token or args.name):
            raise Refusal("A token or --name is for one bot. Without them, each file gets its own name.")
        game = get_game(args.game) if args.game else game_of(arena, submissions)
        with HostingLoop(args.run_with, LINES_SHOWN_OF_MANY) as loop:
            Connector(loop, arena, game, token, args.name or "").run(typed)
    return 1
