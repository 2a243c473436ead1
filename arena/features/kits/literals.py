"""Text as a string literal of each language, in plain ASCII, so that no name can become code."""

import re
from collections.abc import Callable

# `#` starts interpolation in Ruby.
UNSAFE = re.compile(r'[^ -~]|["\\#]')


def _writer(escape: Callable[[int], str]) -> Callable[[str], str]:
    return lambda text: '"' + UNSAFE.sub(lambda found: escape(ord(found[0])), text) + '"'


def _fixed_width(code: int) -> str:
    return f"\\u{code:04x}" if code <= 0xFFFF else f"\\U{code:08x}"


def _braced(code: int) -> str:
    return f"\\u{{{code:x}}}"


def _java(code: int) -> str:
    # Java reads \u0022 as a quote before it looks for the end of the string, so ASCII goes in octal.
    if code < 128:
        return f"\\{code:03o}"
    return "\\u" + chr(code).encode("utf-16-be").hex(" ", 2).replace(" ", "\\u")


LITERALS = {
    "python": _writer(_fixed_width),
    "javascript": _writer(_braced),
    "ruby": _writer(_braced),
    "go": _writer(_fixed_width),
    "java": _writer(_java),
    "csharp": _writer(_fixed_width),
}
