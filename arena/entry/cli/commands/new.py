"""Write a starter bot: one short file with one function to edit.

It listens on port 6001, where an arena's scan finds it. With --connect it calls the arena, through any firewall.
"""

import os
from pathlib import Path

from arena.base.limits import NAME_LENGTH
from arena.base.names import printable, read_name
from arena.entry.cli.arguments import Arguments, Parser
from arena.features.kits.catalogue import get_kit
from arena.features.kits.signing_up import DistantArena
from arena.features.kits.writing import write_kit
from games.errors import Refusal
from games.registry import get_game

LANGUAGES = "python (the default), javascript, ruby, go, java, csharp, or a game's own kit"
OTHER_WAYS = "For a bot that was entered on the site, give its --token."


def describe(parser: Parser) -> None:
    parser.add_game()
    parser.add_argument("--language", "-l", metavar="L", default="python", help=LANGUAGES)
    parser.add("--name", "NAME", "the bot's name; by default this folder's")
    parser.add("--connect", "ARENA_URL", "connect out to this arena instead of listening")
    parser.add("--token", "TOKEN", "the bot's token; without it, --connect registers a new bot")
    parser.add_door()
    parser.add_argument("--output", "-o", metavar="PATH", help="a file or folder, or - for standard output")


def run(args: Arguments) -> None:
    game = get_game(args.game)
    kit = get_kit(game, args.language)
    name = read_name(printable(Path.cwd().name)[:NAME_LENGTH] or "bot" if args.name is None else args.name)
    if args.connect is None and (args.token or args.door):
        raise Refusal("A bot that connects out needs the arena's address: add --connect ARENA_URL.")
    path = None if args.output == "-" else _free_path(args.output or ".", kit.filename)
    arena = None if args.connect is None else DistantArena.at(args.connect, args.door, None, OTHER_WAYS)
    token = ((args.token or "").strip() or arena.register(game.slug, name)[0]) if arena else ""
    source = write_kit(kit, game, name, arena.url if arena else "", token)
    if path is None:
        print(source, end="")
        return
    path.parent.mkdir(parents=True, exist_ok=True)
    path.touch(mode=0o600 if token else 0o666, exist_ok=False)
    path.write_text(source, encoding="utf-8")
    there = "" if path.parent == Path() else " in its folder"
    print(f"Wrote {printable(str(path))}, which needs {kit.needs}. Run it{there} with:\n")
    command = kit.windows_command if os.name == "nt" else kit.command
    print(f"    {command.replace(kit.filename, printable(path.name))}\n")
    if not arena:
        print(f"Then try it: arena match {game.slug} localhost:6001 house:random")


def _free_path(typed: str, filename: str) -> Path:
    path = Path(os.path.expanduser(typed))
    if path.is_dir() or not path.suffix:
        path /= filename
    if os.path.lexists(path):
        raise Refusal(f"{path} exists already. Move it, or choose another place with --output.")
    return path
