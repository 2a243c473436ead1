"""Lets the `main.py` of Battlesnake's Python starter project play as it is."""

from __future__ import annotations

from functools import wraps
from typing import Any


def adapt(code: dict[str, Any]) -> None:
    """Gives a file's globals a `choose_move`, if they have the starter project's `move`."""
    if not callable(code.get("move")):
        return
    about = code["info"]() if callable(code.get("info")) else None
    color = {"color": about.get("color")} if isinstance(about, dict) else {}

    @wraps(code["move"])
    def choose_move(game_state: dict[str, Any], **more: Any) -> Any:
        move = code["move"](game_state, **more)
        return {**color, **move} if isinstance(move, dict) and not game_state["turn"] else move

    code.update(choose_move=choose_move, match_started=code.get("start"), match_ended=code.get("end"))
