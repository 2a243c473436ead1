"""Which kits there are, and which of them fit a game."""

import re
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
    own_template: str = ""
    """In place of the template named after the game's protocol."""
    moves: frozenset[str] | None = None
    """It fits only a game with just these moves."""

    @property
    def starter(self) -> bool:
        return self.slug == self.language

    def template(self, game: Game) -> str | None:
        """A protocol's templates are named after the package that defines it, so its games share them."""
        if self.moves is not None and self.moves != frozenset(moves_of(game)):
            return None
        for protocol in type(game.protocol).__mro__:
            package = protocol.__module__.rpartition(".")[0].rpartition(".")[2]
            if (TEMPLATES / self.language / f"{package}.txt").is_file():
                return f"{self.language}/{self.own_template or package}.txt"
        return None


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
    Kit(
        "softwire",
        "Host for a Softwire-style bot",
        "javascript",
        "host.mjs",
        "node host.mjs your-bot.js",
        "Node 18",
        own_template="softwire",
        moves=frozenset({"ROCK", "PAPER", "SCISSORS", "DYNAMITE", "WATERBOMB"}),
    ),
)


def moves_of(game: Game) -> tuple[str, ...]:
    """Empty in a game whose moves are not a list of words."""
    return tuple(getattr(game.protocol, "moves", ()))


def kits_for(game: Game) -> list[Kit]:
    return [kit for kit in KITS if kit.template(game)]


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
    return re.sub(r"[\s._,-]", "", name).lower()
