"""Test a game against the contract. Exits with 1 if it breaks it."""

from importlib.metadata import EntryPoint
from pathlib import Path

from arena.entry.cli import output
from arena.entry.cli.arguments import Arguments, Parser
from games.authoring.checks import findings, notes
from games.authoring.packages import entry_points_in
from games.errors import unknown
from games.registry import game_sources


def describe(parser: Parser) -> None:
    parser.add("game", "GAME", "an installed game, or a package's folder", nargs="?", default=".")
    parser.add_json()


def run(args: Arguments) -> int:
    sources = {source.name: source for source in _sources(args.game)}
    results = {name: findings(source.load) for name, source in sources.items()}
    if args.json:
        rows = ((name, *finding) for name, found in results.items() for finding in found)
        output.print_json([{"game": name, "check": claim, "cause": cause} for name, claim, cause in rows])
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
    installed = {source.name.lower(): source for source in game_sources()}
    path, name = Path(typed).expanduser(), typed.strip().lower()
    if name in installed and not (path / "pyproject.toml").exists():
        return [installed[name]]
    if not path.exists():
        raise unknown("game or folder", typed, installed)
    return entry_points_in(path)
