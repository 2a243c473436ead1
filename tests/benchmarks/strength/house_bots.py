"""Duels that the stronger player must win: along Four in a Row's ladder, and with what any game gets for nothing.

    uv run python -m tests.benchmarks.strength.house_bots [--matches 40] [--seed 1]

Seats alternate. Exits 1 if a target is missed.
"""

import random
import sys

from games.play import play
from tests.benchmarks.strength.margins import verdict
from tests.benchmarks.strength.options import series_parser
from tests.games.examples import NIM_AS_WRITTEN, TRON, python_blocks


def does_not_crash(turn):
    cells = "".join(turn["position"]["grid"])
    head = cells.index("ABCD"[turn["seat"]])
    steps = {"up": -15, "down": 15, "left": -1, "right": 1}
    return random.choice([move for move, step in steps.items() if cells[head + step] == "."] or ["up"])


def duels():
    """Each is a game, the stronger and the weaker player, and the share of matches to win."""
    guide = {}
    exec(python_blocks("looking-ahead.md")[0], guide)
    return {
        "four: blocker v random": ("four", "blocker", "random", 0.75),
        "four: planner v blocker": ("four", "planner", "blocker", 0.75),
        "four: champion v trapper": ("four", "champion", "trapper", 0.75),
        "four: the guide's search v blocker": ("four", guide["choose_move"], "blocker", 0.9),
        "Nim: the default champion v random": (NIM_AS_WRITTEN, "champion", "random", 0.8),
        "Tron: the default champion v not crashing": (TRON, "champion", does_not_crash, 0.6),
    }


def main():
    options, met = series_parser(__doc__, matches=40).parse_args(), {}
    print("| duel | won |\n| --- | --- |")
    for title, (game, stronger, weaker, share) in duels().items():
        won = 0
        for number in range(options.matches):
            order = (1, -1)[number % 2]
            match = play(game, *[stronger, weaker][::order], seed=options.seed * 100_000 + number)
            won += match.ranks[::order] == [1, 2]
        print(f"| {title} | {won} of {options.matches} |")
        met[f"{title}, {share:.0%}"] = won >= share * options.matches
    return verdict(met)


if __name__ == "__main__":
    sys.exit(main())
