"""The `arena` command."""

import argparse
import os
import pkgutil
import sys
from collections.abc import Callable, Sequence
from importlib import import_module
from types import ModuleType
from typing import NoReturn

from arena.entry.cli import commands
from games.errors import Refusal

INTERRUPTED = 130


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise Refusal(f"{message}. See `{self.prog} --help`.")


def all_commands() -> dict[str, ModuleType]:
    names = sorted(module.name for module in pkgutil.iter_modules(commands.__path__))
    return {name.replace("_", "-"): import_module(f"{commands.__name__}.{name}") for name in names}


def summary(command: ModuleType) -> str:
    return (command.__doc__ or "").partition("\n")[0]


def main(argv: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if argv is None else argv)
    if not words or (words[0].startswith("-") and words[0] not in ("-h", "--help")):
        words.insert(0, "serve")
    return run_command("arena", lambda: _dispatch(words))


def run_command(program: str, command: Callable[[], int | None]) -> int:
    """Turns a refusal into one line and exit code 2."""
    for stream in (sys.stdout, sys.stderr):
        # A name in another script must not crash a terminal that cannot show it.
        if reconfigure := getattr(stream, "reconfigure", None):
            reconfigure(errors="replace")
    try:
        code = command() or 0
        sys.stdout.flush()
        return code
    except BrokenPipeError:
        # The reader has left, as `head` does. Python would complain again when it flushes at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
    except KeyboardInterrupt:
        return INTERRUPTED
    except Exception as error:
        from arena.base.database import storage_refusal
        from arena.base.names import printable

        refusal = error if isinstance(error, Refusal) else storage_refusal(error)
        if refusal is None:
            raise
        print(f"{program}: {printable(str(refusal))}", file=sys.stderr)
        return 2


def _dispatch(words: list[str]) -> int | None:
    known = all_commands()
    name = words[0].lower()
    if name not in known:
        overview = Parser(
            prog="arena", description="A bot arena for a room full of programmers. Alone, it serves."
        )
        listed = overview.add_subparsers(metavar="COMMAND")
        for each, command in known.items():
            listed.add_parser(each, help=summary(command))
        overview.parse_args(words[:1])
    parser = Parser(prog=f"arena {name}", description=known[name].__doc__)
    known[name].describe(parser)
    # Intermixed, so that options may stand between the players.
    result: int | None = known[name].run(parser.parse_intermixed_args(words[1:]))
    return result
