"""The kits that a game offers, and the folders that hold their templates."""

import inspect
import re
import tomllib
from dataclasses import dataclass
from pathlib import Path

from games.contract import Game
from games.errors import Refusal, unknown

TEMPLATES = Path(__file__).parent / "templates"


@dataclass(frozen=True)
class Kit:
    slug: str
    title: str
    language: str
    filename: str
    command: str
    needs: str
    other_names: tuple[str, ...] = ()
    websocket: bool = False
    """It connects out over a websocket, and cannot listen."""


KITS = (
    Kit("python", "Python", "python", "bot.py", "python3 bot.py", "Python 3.8", ("py", "python3")),
    Kit(
        "javascript",
        "JavaScript",
        "javascript",
        "bot.mjs",
        "node bot.mjs",
        "Node 18",
        ("js", "node", "nodejs"),
    ),
    Kit("ruby", "Ruby", "ruby", "bot.rb", "ruby bot.rb", "Ruby 2.6", ("rb",)),
    Kit("go", "Go", "go", "bot.go", "go run bot.go", "Go 1.18", ("golang",)),
    Kit("java", "Java", "java", "Bot.java", "java Bot.java", "Java 17"),
    Kit("csharp", "C#", "csharp", "bot.cs", "dotnet run bot.cs", ".NET 10", ("c#", "cs", "dotnet", "net")),
    Kit(
        "python-websocket",
        "Python, websocket",
        "python",
        "bot.py",
        "python3 bot.py",
        "Python 3.9 and `pip install websockets`",
        websocket=True,
    ),
    Kit(
        "javascript-websocket",
        "JavaScript, websocket",
        "javascript",
        "bot.mjs",
        "node bot.mjs",
        "Node 22, or Node 18 and `npm install ws`",
        websocket=True,
    ),
)


def moves_of(game: Game) -> tuple[str, ...]:
    """Empty in a game whose moves are not a list of words."""
    return tuple(getattr(game.protocol, "moves", ()))


def template_folders(game: Game) -> list[Path]:
    """The `kits` folders of the game and beside its protocol's classes, most specific first."""
    protocols = (Path(inspect.getfile(each)).parent for each in type(game.protocol).__mro__[:-2])
    return [folder / "kits" for folder in (game.folder, *protocols)]


def kits_for(game: Game) -> list[Kit]:
    """One for each language that has a template, then any that a `NAME.toml` beside `NAME.txt` describes."""
    files = [file for folder in template_folders(game) for file in sorted(folder.glob("*"))]
    extra = (
        Kit(file.stem, **tomllib.loads(file.read_text("utf-8"))) for file in files if file.suffix == ".toml"
    )
    return [*(kit for kit in KITS if kit.language in {file.stem for file in files}), *extra]


def get_kit(game: Game, typed: str) -> Kit:
    """The kit with this name, as people type it: `C#`, `Node.js`, `python websocket`."""
    kits = kits_for(game)
    if not kits:
        raise Refusal(f"There are no starter kits for the protocol of {game.title}.")
    for kit in kits:
        if _letters(typed) in map(_letters, (kit.slug, *kit.other_names)):
            return kit
    raise unknown(f"{game.title} kit", typed, (kit.slug for kit in kits))


def _letters(name: str) -> str:
    return re.sub(r"[\s._,-]", "", name.lower())
