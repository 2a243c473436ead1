"""Text that would be something else if it were ever taken for more than text."""

FORMULA, TERMINAL_ESCAPE, RIGHT_TO_LEFT = "@A1", "\x1b[2J", "\u202e"
CORE = "\"'><x-y>{{7*7}}{0}%s&lt;"
RAW_REPLY = "gibberish"


def typed(letter, markup=False):
    """With `markup` it has `=` and `/` too, which a label cannot hold."""
    return f"{'=</a>' if markup else FORMULA}{CORE}{TERMINAL_ESCAPE}{RIGHT_TO_LEFT}[b]{letter}"


def shown(letter, markup=False):
    return typed(letter, markup).replace("\x1b", "").replace(RIGHT_TO_LEFT, "")


def is_safe_for_a_terminal(text):
    return "\x1b" not in text and RIGHT_TO_LEFT not in text
