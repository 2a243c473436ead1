"""The two kinds of mistake: a person's `Refusal`, and a bot's `BadMove`."""

import difflib
from collections.abc import Iterable


class Refusal(Exception):
    """What a person asked for cannot be done. The message is one line that names the cause."""

    status = 400


class BadMove(Exception):
    """A bot's reply is no move. The message tells its author what to send."""


def unknown(what: str, given: object, choices: Iterable[str]) -> Refusal:
    """The refusal for a name that is not among the choices, with the nearest one if it looks like a typo."""
    choices = list(choices)
    typed = str(given)[:60]
    nearest = difflib.get_close_matches(typed.lower(), choices, n=1)
    hint = f" Did you mean {nearest[0]}?" if nearest else ""
    return Refusal(f"Unknown {what} {typed!r}.{hint} Choose from: {', '.join(choices)}.")
