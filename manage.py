#!/usr/bin/env python
"""Arena's commands beside Django's own. `runserver` is `arena serve`."""

import re
import sys

from arena.entry.cli.main import all_commands, main, run_command


def manage(words: list[str]) -> int:
    name, rest = (words[0], words[1:]) if words else ("help", [])
    if name == "runserver":
        return main(["serve", *_as_serve_options(rest)])
    if name == "rpsls":
        from arena.entry.cli.rpsls import main as rpsls

        return rpsls(rest)
    # Both have a `check`; Arena's takes a game and a URL.
    if name in all_commands() and (name != "check" or any(re.search(r"[:./]", word) for word in rest)):
        return main(words)
    return run_command("manage.py", lambda: _django(name, rest))


def _as_serve_options(words: list[str]) -> list[str]:
    """Takes Django's `[HOST:]PORT` and `--noreload` too."""
    words = [word for word in words if word != "--noreload"]
    if words and (address := re.fullmatch(r"(?:(.+):)?(\d+)", words[0])):
        return ["--port", address[2], "--host", address[1] or "", *words[1:]]
    return words


def _django(name: str, rest: list[str]) -> None:
    from django.core.management import execute_from_command_line

    from arena.entry.boot import boot, setup

    (boot if name in ("createsuperuser", "changepassword", "shell") else setup)(site=True)
    execute_from_command_line(["manage.py", name, *rest])
    if name in ("help", "-h", "--help") and not rest:
        print("\n[arena]", *(f"    {each:12}{about}" for each, about in all_commands().items()), sep="\n")


if __name__ == "__main__":
    sys.exit(manage(sys.argv[1:]))
