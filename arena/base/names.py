"""Names as people and bots give them, made safe to show on a page or a terminal."""

import unicodedata
from collections.abc import Iterable, Sequence

from arena.base.limits import NAME_LENGTH
from games.errors import Refusal

ZERO_WIDTH_JOINER = "\u200d"


def printable(text: str) -> str:
    """One line, without the control and direction marks that could rewrite a terminal or its neighbours."""
    line = unicodedata.normalize("NFC", " ".join(text.split()))
    kept = (c for c in line if c == ZERO_WIDTH_JOINER or unicodedata.category(c) not in ("Cc", "Cf", "Cs"))
    return "".join(kept).strip(" " + ZERO_WIDTH_JOINER)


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
    """Numbers the repeats: ada, ada 2, ada 3."""
    names = list(names)
    taken, seen, distinct = set(names), set(), []
    for name in names:
        label, number = name, 1
        while label in seen or (number > 1 and label in taken):
            number += 1
            label = f"{name[: NAME_LENGTH - len(str(number)) - 1]} {number}"
        seen.add(label)
        distinct.append(label)
    return distinct
