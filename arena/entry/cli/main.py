"""The `arena` command."""

import io
import os
import sys
from collections.abc import Callable, Sequence
from importlib import import_module
from pathlib import Path

from arena.entry.cli import commands
from arena.entry.cli.arguments import Parser
from arena.entry.cli.output import report
from games.errors import Refusal

INTERRUPTED = 130


def all_commands() -> dict[str, str]:
    """Each name with the first line of its help. It is read as text, since importing them all takes seconds."""
    files = sorted(Path(commands.__file__).parent.glob("[a-z]*.py"))
    return {it.stem.replace("_", "-"): it.read_text("utf-8").partition("\n")[0].strip('"') for it in files}


def main(argv: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if argv is None else argv)
    if not words or (words[0].startswith("-") and words[0] not in ("-h", "--help")):
        words.insert(0, "serve")
    return run_command("arena", lambda: _dispatch(words[0].lower(), words[1:]))


def run_command(program: str, command: Callable[[], int | None]) -> int:
    """Turns a refusal, or trouble with a file, into one line and exit code 2."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # A name in another script must not crash a terminal that cannot show it.
            stream.reconfigure(errors="replace")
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

        if refusal := error if isinstance(error, Refusal) else storage_refusal(error):
            report(f"{program}: {refusal}")
        elif isinstance(error, OSError) and error.filename:
            report(f"{program}: Cannot use {error.filename}: {error.strerror}.")
        else:
            raise
        return 2


def _dispatch(name: str, words: list[str]) -> int:
    if name not in all_commands():
        overview = Parser(
            "arena", description="A bot arena for a room full of programmers. Alone, it serves."
        )
        listed = overview.add_subparsers(metavar="COMMAND")
        for each, summary in all_commands().items():
            listed.add_parser(each, help=summary)
        overview.parse_args([name])
    site = name in commands.WITH_PAGES or any(word.startswith("--ht") for word in words)
    if has_database := name not in commands.WITHOUT_DATABASE:
        # Late, since `--help` and some commands start much sooner without Django.
        from arena.entry.boot import boot, setup

        setup(site=site)
    command = import_module(f"{commands.__name__}.{name.replace('-', '_')}")
    command.describe(parser := Parser(f"arena {name}", description=command.__doc__))
    # Intermixed, so that options may stand between the players.
    args = parser.parse_intermixed_args(words)
    # An import can replace a database that is too damaged to open.
    if has_database and name != "import":
        boot(site=site)
    return int(command.run(args) or 0)
