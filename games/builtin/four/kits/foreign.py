"""Plays an agent of Kaggle's ConnectX."""

from typing import Any

from games.general.kits.shapes import kaggle_agent

CONFIGURATION = {"columns": 7, "rows": 6, "inarow": 4, "episodeSteps": 1000}


def adapt(code: dict[str, Any]) -> None:
    def choose_move(turn: dict[str, Any], history: list[Any], briefing: dict[str, Any]) -> Any:
        board = [".XO".index(mark) for row in turn["position"]["grid"] for mark in row]
        seconds = briefing["settings"]["deadline"]
        seen = {"board": board, "mark": turn["seat"] + 1, "step": len(board) - board.count(0)}
        times = {"actTimeout": seconds, "timeout": seconds}
        return agent and agent({**seen, "remainingOverageTime": 0}, {**CONFIGURATION, **times})

    if agent := kaggle_agent(code):
        code["choose_move"] = choose_move
