"""The kits that a game offers, and the folders that hold their templates."""

import inspect
import tomllib
from dataclasses import dataclass
from pathlib import Path

from games.contract import Game
from games.errors import letters, look_up


@dataclass(frozen=True)
class Kit:
    slug: str
    title: str
    language: str
    filename: str
    command: str
    needs: str
    other_names: tuple[str, ...] = ()

    @property
    def windows_command(self) -> str:
        return self.command.replace("python3", "py")


JAVASCRIPT = ("js", "node", "nodejs")
KITS = (
    Kit("python", "Python", "python", "bot.py", "python3 bot.py", "Python 3.8", ("py", "python3")),
    Kit("javascript", "JavaScript", "javascript", "bot.mjs", "node bot.mjs", "Node 18", JAVASCRIPT),
    Kit("ruby", "Ruby", "ruby", "bot.rb", "ruby bot.rb", "Ruby 2.6", ("rb",)),
    Kit("go", "Go", "go", "bot.go", "go run bot.go", "Go 1.18", ("golang",)),
    Kit("java", "Java", "java", "Bot.java", "java Bot.java", "Java 17"),
    Kit("csharp", "C#", "csharp", "bot.cs", "dotnet run bot.cs", ".NET 10", ("c#", "cs", "dotnet", "net")),
)


def template_folders(game: Game) -> list[Path]:
    """The `kits` folders of the game and beside its protocol's classes, most specific first."""
    protocols = (Path(inspect.getfile(each)).parent for each in type(game.protocol).__mro__[:-2])
    return [folder / "kits" for folder in dict.fromkeys([game.folder, *protocols])]


def can_listen(game: Game, kit: Kit) -> bool:
    """A protocol with no template in the kit's language gets the general one, which does not know its HTTP calls."""
    return any((folder / f"{kit.language}.txt").is_file() for folder in template_folders(game))


def kits_for(game: Game) -> list[Kit]:
    """One in each language, then any that a `NAME.toml` beside `NAME.txt` describes."""
    files = (file for folder in template_folders(game) for file in sorted(folder.glob("*.toml")))
    return [*KITS, *(Kit(file.stem, **tomllib.loads(file.read_text("utf-8"))) for file in files)]


def get_kit(game: Game, typed: str) -> Kit:
    """The kit with this name, as people type it: `C#`, `Node.js`, `GoLang`."""
    slug = next((kit.slug for kit in KITS if letters(typed) in kit.other_names), typed)
    return look_up(f"{game.title} kit", slug, {kit.slug: kit for kit in kits_for(game)})
