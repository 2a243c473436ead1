"""Names as people and bots give them: kept as typed, safe to show, and compared by how they look."""

import unicodedata
from collections.abc import Iterable, Sequence

import regex

from arena.base.limits import NAME_LENGTH
from games.errors import Refusal

# These could rewrite a terminal, or turn round the text that follows a name.
_UNSAFE = regex.compile(r"[\p{Control}\p{Surrogate}\p{Bidi_Control}]")
# The invisible tags after a black flag say which flag it is, such as Scotland's, so they count.
_INVISIBLE = regex.compile(r"(\U0001F3F4[\U000E0020-\U000E007E]+\U000E007F)|\p{Default_Ignorable_Code_Point}")
_BLANK_BRAILLE = "\u2800"


def printable(text: str) -> str:
    """One line, without the characters that could change how other text is shown. Empty if it looks empty."""
    line = " ".join(_UNSAFE.sub("", " ".join(text.split())).split())
    return line if looks(line) else ""


def looks(name: str) -> str:
    """Equal for names that differ only by what cannot be seen, or by a letter's width or encoding."""
    visible = _INVISIBLE.sub(r"\1", name).replace(_BLANK_BRAILLE, " ")
    return " ".join(unicodedata.normalize("NFKC", visible).split())


def same_name(one: str, other: str) -> bool:
    return looks(looks(one).casefold()) == looks(looks(other).casefold())


def read_name(typed: str) -> str:
    name = printable(typed)
    if not name:
        raise Refusal("The name is empty.")
    if len(name) > NAME_LENGTH:
        raise Refusal(f"A name has at most {NAME_LENGTH} characters; this one has {len(name)}.")
    return name


def listed(names: Sequence[str], most: int = 6) -> str:
    """As in a sentence: ada, bob and 3 more."""
    shown = names if len(names) <= most else [*names[: most - 1], f"{len(names) - most + 1} more"]
    return " and ".join(filter(None, [", ".join(shown[:-1]), *shown[-1:]]))


def tell_apart(names: Iterable[str]) -> list[str]:
    """Numbers the names that look like an earlier one: ada, ada 2, ada 3."""
    names = list(names)
    taken, seen, distinct = set(map(looks, names)), set(), []
    for name in names:
        label, number = name, 1
        while looks(label) in seen or (number > 1 and looks(label) in taken):
            number += 1
            label = f"{name[: NAME_LENGTH - len(str(number)) - 1]} {number}"
        seen.add(looks(label))
        distinct.append(label)
    return distinct
