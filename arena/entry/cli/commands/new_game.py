"""Write a new game: a working package, with Nim in it to start from."""

import shlex
from pathlib import Path

from arena.entry.cli.arguments import Arguments, Parser
from games.authoring.packages import package_files, slug_of
from games.errors import Refusal
from games.registry import all_games


def describe(parser: Parser) -> None:
    parser.add("name", "NAME", 'the game\'s name, such as nim or "Liar Dice"')
    parser.add_argument("--output", "-o", metavar="FOLDER", help="where to write it; by default ./NAME")


def run(args: Arguments) -> None:
    slug, files = slug_of(args.name), package_files(args.name)
    if slug in all_games():
        raise Refusal(f"There is a game called {slug} already. Choose another name.")
    folder = Path(args.output or slug).expanduser()
    if folder.exists() and (folder.is_file() or any(folder.iterdir())):
        raise Refusal(f"{folder} exists already. Move it, or choose another place with --output.")
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")
    rules = next(name for name in files if name.endswith("game.py"))
    path = shlex.quote(folder.as_posix() if folder.is_absolute() else f"./{folder.as_posix()}")
    print(f"Wrote {folder}. Its rules are in {folder / rules}.\n")
    print(f"Test it:     arena check-game {path}")
    print(f"Install it:  uv pip install -e {path}  (or pip, wherever the arena is installed)")
    print(f"Play it:     arena match {slug} house:champion house:random")
