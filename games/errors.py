"""The kinds of mistake: a person's `Refusal`, a bot's `BadMove`, and a game author's `BrokenGame`."""

import difflib
import re
from collections.abc import Iterable, Mapping
from typing import TypeVar

from games.faults import FaultKind

T = TypeVar("T")


class Refusal(Exception):
    """What a person asked for cannot be done. The message is one line that names the cause."""

    status = 400


class BadMove(Exception):
    """A bot's reply is no move. The message tells its author what to send."""

    kind = FaultKind.NO_MOVE


class IllegalMove(BadMove):
    """A move that the position does not allow."""

    kind = FaultKind.ILLEGAL_MOVE


class BrokenGame(Exception):
    """A game breaks the contract. The message tells its author how."""


def unknown(what: str, given: object, choices: Iterable[str]) -> Refusal:
    """The refusal for a name that is not among the choices, with the nearest one if it looks like a typo."""
    choices = list(choices)
    typed = str(given)[:60]
    nearest = difflib.get_close_matches(typed.lower(), choices, n=1)
    hint = f" Did you mean {nearest[0]}?" if nearest else ""
    return Refusal(f"Unknown {what} {typed!r}.{hint} Choose from: {', '.join(choices)}.")


def look_up(what: str, typed: str, choices: Mapping[str, T]) -> T:
    """A choice by its name as people type it: `best_of`, `Best-Of` and `bestOf` are one. Raises `Refusal`."""
    for name, choice in choices.items():
        if letters(name) == letters(typed):
            return choice
    raise unknown(what, typed, choices)


def letters(name: str) -> str:
    return re.sub(r"[\s._,-]", "", name.lower())
