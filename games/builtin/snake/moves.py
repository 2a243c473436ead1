"""A move as a bot sends it: a direction, or an object that may also hold a shout and a colour."""

import re

from games.builtin.snake.board import STEPS
from games.errors import IllegalMove
from games.rules import Move

DIRECTIONS = tuple(STEPS)
LONGEST_SHOUT = 256
EXAMPLE = 'send {"move": "up"}, or down, left or right'


def clean_move(sent: object) -> Move:
    """The direction alone, unless a shout or a colour comes with it. Raises `IllegalMove`."""
    # The reference engine reads keys in any letter case, and Go's and C#'s encoders capitalise them.
    named = sent if isinstance(sent, dict) else {"move": sent}
    keys = {str(key).lower(): value for key, value in named.items()}
    direction, shout, color = keys.get("move"), keys.get("shout"), keys.get("color")
    if not isinstance(direction, str) or direction not in STEPS:
        if str(direction).lower() in STEPS:
            raise IllegalMove(f'A move is in lower case: send "{str(direction).lower()}".')
        raise IllegalMove(f"The reply names no direction: {EXAMPLE}.")
    extras = {}
    if isinstance(shout, str) and (shout := _one_line(shout[:LONGEST_SHOUT])):
        extras["shout"] = shout
    if is_color(color):
        extras["color"] = str(color).lower()
    return {"move": direction, **extras} if extras else direction


def is_color(value: object) -> bool:
    return isinstance(value, str) and bool(re.fullmatch("#[0-9a-fA-F]{6}", value))


def _one_line(text: str) -> str:
    return text if text.isprintable() else "".join(it if it.isprintable() else " " for it in text).strip()
