"""Plays Python files that were written for other contests.

A game that has such a contest gives `adapt(code)` in its `kits/foreign.py`. That gets the globals of a file without
the kit's function, and adds the function if it knows the file's shape. It may also add `match_started(briefing)` and
`match_ended(farewell)`. Both files travel to the author's Python, so they need only the standard library of 3.8.
"""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import Any


def adapter_source(game: Any) -> str:
    """A program that defines the game's `adapt`, or nothing."""
    file = game.folder / "kits" / "foreign.py"
    if not file.is_file():
        return ""
    own_part = re.sub(
        r"(?m)^from (__future__|games\.general\.kits\.shapes) import .*\n", "", file.read_text("utf-8")
    )
    with open(__file__, encoding="utf-8") as this_file:
        return this_file.read() + own_part


def adapt(code: dict[str, Any], game: Any) -> None:
    if "choose_move" not in code and (source := adapter_source(game)):
        adapter: dict[str, Any] = {"__name__": "adapter"}
        exec(source, adapter)
        adapter["adapt"](code)


class Fields(dict):  # type: ignore[type-arg]
    """Kaggle's agents read `observation.board` and `observation["board"]` alike."""

    def __init__(self, fields: dict[str, Any]) -> None:
        super().__init__(fields)
        vars(self).update(fields)


def kaggle_agent(code: dict[str, Any]) -> Callable[[dict[str, Any], dict[str, Any]], Any] | None:
    """Kaggle plays a file's last function, whatever its name. Its parameters tell it from a misspelt `choose_move`."""
    for function in reversed([each for each in code.values() if hasattr(each, "__code__")]):
        names = function.__code__.co_varnames[: function.__code__.co_argcount]
        if re.search(r"^_?obs|^\w+ _?(conf|cfg)\w*$", " ".join(names), re.IGNORECASE):
            break
    else:
        return None
    return lambda observation, settings: function(*(Fields(observation), Fields(settings))[: len(names)])
