"""The arguments that several commands share."""

import argparse
import os
import re
from collections.abc import Iterable

from arena.features.sandbox import Sandboxing
from arena.features.submissions.players import is_whole
from games.errors import Refusal

PLAYER = "a file, run:COMMAND, a URL or house:NAME, optionally led by LABEL="


def add_game(parser: argparse.ArgumentParser) -> None:
    from games.registry import all_games

    parser.add_argument("game", metavar="GAME", help=f"one of {', '.join(all_games())}")


def add_players(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "players", metavar="PLAYER", nargs="+", help=f"{PLAYER}, or a folder or zip of submissions"
    )


def add_play_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--set", metavar="KEY=VALUE", action="append", default=[], help="change a setting")
    parser.add_argument(
        "--seed", metavar="N", help="the same seed, files and house bots give the same result"
    )
    add_run_with(parser)
    add_json(parser)


def add_door(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--door", metavar="CODE", help="the arena's door code, to register a new bot")


def add_run_with(parser: argparse.ArgumentParser) -> None:
    """`run_with` is then a prefix or a `Sandboxing`."""
    ways = parser.add_mutually_exclusive_group()
    ways.add_argument(
        "--run-with",
        metavar="PREFIX",
        default=Sandboxing.OTHERS,
        help="a container to run each file in, in place of the sandbox; {folder} stands for the file's folder",
    )
    for way, meaning in (
        (Sandboxing.ALL, "also sandbox a file that is named by itself"),
        (Sandboxing.NONE, "run other people's code with no sandbox: it can do whatever you can"),
    ):
        ways.add_argument(way.value, dest="run_with", action="store_const", const=way, help=meaning)


def add_json(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="write only JSON to standard output")


def add_workers(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--workers",
        type=int,
        choices=range(33),
        default=min(os.cpu_count() or 1, 4),
        metavar="N",
        help="processes that play matches; by default one a core, up to 4",
    )


def port(text: str) -> int:
    if not text.strip().isdecimal() or int(text) > 65535:
        raise argparse.ArgumentTypeError(f"a port is a number up to 65535, not {text!r}")
    return int(text)


def split_players(words: Iterable[str]) -> list[str]:
    """Players may be parted by spaces, commas or both."""
    parts = (part for word in words for part in ([word] if is_whole(word) else word.split(",")))
    return [player.strip() for player in parts if player.strip()]


def split_settings(pairs: Iterable[str]) -> dict[str, str]:
    """`--set a=1 --set b=2`, or `--set a=1,b=2`. Of two values for one key, the later holds."""
    settings = {}
    for pair in (part for word in pairs for part in re.split(r"[,;](?=[^,;=]*=)", word)):
        key, equals, value = pair.partition("=")
        if not equals or not value.strip():
            raise Refusal(f"--set takes KEY=VALUE, not {pair!r}.")
        settings[key.strip()] = value
    return settings
