"""Plays an agent of Kaggle's Rock, Paper, Scissors."""

from typing import Any

from games.general.kits.shapes import kaggle_agent

SIGNS = ("ROCK", "PAPER", "SCISSORS")
CONFIGURATION = {"signs": 3, "tieRewardThreshold": 1, "actTimeout": 1}


def adapt(code: dict[str, Any]) -> None:
    seen = {"reward": 0, "remainingOverageTime": 0}

    def choose_move(mine: list[str], theirs: list[str], briefing: dict[str, Any]) -> Any:
        if theirs and theirs[-1] in SIGNS:
            seen["lastOpponentAction"] = other = SIGNS.index(theirs[-1])
            seen["reward"] += (SIGNS.index(mine[-1]) - other + 1) % 3 - 1 if mine[-1] in SIGNS else -1
        steps = {"episodeSteps": briefing["throws"] + 1}
        sign = agent and agent({**seen, "step": len(theirs)}, {**CONFIGURATION, **steps})
        return SIGNS[int(sign)] if sign in (0, 1, 2) else sign

    if agent := kaggle_agent(code):
        code["choose_move"] = choose_move
