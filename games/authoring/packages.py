"""Writes a new game's package, and finds the games in a package that is not installed."""

import re
import sys
import tomllib
from importlib.metadata import EntryPoint
from pathlib import Path
from string import Template

from games.authoring.checks import SLUG
from games.errors import Refusal

GROUP = "arena.games"
TEMPLATES = Path(__file__).parent / "package"


def slug_of(name: str) -> str:
    slug = re.sub(r"[\s_-]+", "-", name.strip().lower())
    if not SLUG.fullmatch(slug):
        raise Refusal(f"A game's name starts with a letter, and has up to 40 of a-z and 0-9: not {name!r}.")
    return slug


def package_files(name: str) -> dict[str, str]:
    """The text of each file, by its path in the package."""
    slug = slug_of(name)
    words = slug.split("-")
    # With a prefix, a game called Dice or Random hides no other module.
    module = "_".join(["arena", *words])
    values = {
        "slug": slug,
        "module": module,
        "title": " ".join(name.split()) if name != name.lower() else " ".join(words).title(),
        "rules": "".join(words).capitalize() + "Rules",
    }
    paths = ("pyproject.toml", f"{module}/game.py", f"{module}/rules.md")
    texts = {path: Template((TEMPLATES / f"{Path(path).name}.txt").read_text("utf-8")) for path in paths}
    return {f"{module}/__init__.py": ""} | {path: text.substitute(values) for path, text in texts.items()}


def entry_points_in(path: Path) -> list[EntryPoint]:
    """The games of the package in or around `path`, made importable."""
    path = path.resolve()
    for folder in (path, *path.parents):
        if (project := folder / "pyproject.toml").is_file():
            try:
                declared = tomllib.loads(project.read_text("utf-8-sig")).get("project", {})
            except ValueError as error:
                raise Refusal(f"{project} cannot be read: {error}.") from None
            if games := declared.get("entry-points", {}).get(GROUP):
                sys.path[:0] = [str(folder), str(folder / "src")]
                return [EntryPoint(name, value, GROUP) for name, value in games.items()]
            break
    raise Refusal(f'There is no pyproject.toml at {path} that names a game under "{GROUP}".')
