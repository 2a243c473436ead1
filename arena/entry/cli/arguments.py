"""The parser of a command's arguments, with those that several commands share."""

import argparse
import os
import re
from typing import Any, NoReturn

from arena.features.sandbox import Sandboxing
from games.errors import Refusal
from games.registry import all_games

Arguments = argparse.Namespace

PLAYER = "a file, run:COMMAND, a URL or house:NAME, optionally led by LABEL="
RUN_WITH = "a container to run each file in, in place of the sandbox; {folder} stands for the file's folder"
SANDBOXING = {
    Sandboxing.ALL: "also sandbox a file that is named by itself",
    Sandboxing.NONE: "run other people's code with no sandbox: it can do whatever you can",
}


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise Refusal(f"{message}. See `{self.prog} --help`.")

    def add(self, name: str, metavar: str, meaning: str, **more: Any) -> None:
        self.add_argument(name, metavar=metavar, help=meaning, **more)

    def add_flag(self, name: str, meaning: str) -> None:
        self.add_argument(name, action="store_true", help=meaning)

    def add_game(self) -> None:
        self.add("game", "GAME", f"one of {', '.join(all_games())}")

    def add_players(self) -> None:
        self.add("players", "PLAYER", f"{PLAYER}, or a folder or zip of submissions", nargs="+")

    def add_play_options(self) -> None:
        """`set` is then a list of keys with their values."""
        self.add("--set", "KEY=VALUE", "change a setting", type=_settings, action="extend", default=[])
        self.add("--seed", "N", "the same seed, files and house bots give the same result")
        self.add_run_with()
        self.add_json()

    def add_door(self) -> None:
        self.add("--door", "CODE", "the arena's door code, to register a new bot")

    def add_run_with(self) -> None:
        """`run_with` is then a prefix or a `Sandboxing`."""
        ways = self.add_mutually_exclusive_group()
        ways.add_argument("--run-with", metavar="PREFIX", default=Sandboxing.OTHERS, help=RUN_WITH)
        for way, meaning in SANDBOXING.items():
            ways.add_argument(way.value, dest="run_with", action="store_const", const=way, help=meaning)

    def add_json(self) -> None:
        self.add_flag("--json", "write only JSON to standard output")

    def add_workers(self) -> None:
        meaning = "processes that play matches; by default one a core, up to 4"
        self.add("--workers", "N", meaning, type=int, choices=range(33), default=min(os.cpu_count() or 1, 4))

    def add_port(self, default: int) -> None:
        self.add("--port", "PORT", f"by default {default}", type=_port, default=default)


def _port(text: str) -> int:
    if not text.strip().isdecimal() or int(text) > 65535:
        raise argparse.ArgumentTypeError(f"a port is a number up to 65535, not {text!r}")
    return int(text)


def _settings(text: str) -> list[tuple[str, str]]:
    """`a=1`, or `a=1,b=2`."""
    pairs = [pair.partition("=") for pair in re.split(r"[,;](?=[^,;=]*=)", text)]
    if not all(value.strip() for _, _, value in pairs):
        raise Refusal(f"--set takes KEY=VALUE, not {text!r}.")
    return [(key.strip(), value) for key, _, value in pairs]
