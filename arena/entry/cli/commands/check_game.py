"""Test a game against the contract. Exits with 1 if it breaks it."""

import argparse
from importlib.metadata import EntryPoint
from pathlib import Path

from arena.entry.cli import arguments, output


def describe(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "game", metavar="GAME", nargs="?", default=".", help="an installed game, or a package's folder"
    )
    arguments.add_json(parser)


def run(args: argparse.Namespace) -> int:
    from games.authoring.checks import findings, notes

    sources = {source.name: source for source in _sources(args.game)}
    results = {name: findings(source.load) for name, source in sources.items()}
    if args.json:
        output.print_json(
            [
                {"game": name, "check": claim, "cause": cause}
                for name in results
                for claim, cause in results[name]
            ]
        )
    else:
        for name, found in results.items():
            for claim, cause in found:
                print(f"FAILED  {claim}\n        {cause}" if cause else f"ok      {claim}")
            broken = any(cause for _, cause in found)
            for note in () if broken else notes(sources[name].load()):
                print(f"note    {note}")
            print(f"\n{name} {'breaks' if broken else 'keeps'} the contract.")
    return int(any(cause for found in results.values() for _, cause in found))


def _sources(typed: str) -> list[EntryPoint]:
    from games.authoring.packages import entry_points_in
    from games.errors import unknown
    from games.registry import game_sources

    installed = {source.name.lower(): source for source in game_sources()}
    path, name = Path(typed).expanduser(), typed.strip().lower()
    if name in installed and not (path / "pyproject.toml").exists():
        return [installed[name]]
    if not path.exists():
        raise unknown("game or folder", typed, installed)
    return entry_points_in(path)
