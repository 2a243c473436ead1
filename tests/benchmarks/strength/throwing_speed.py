"""The CPU time of the throwing games' champions in long matches.

    uv run python -m tests.benchmarks.strength.throwing_speed [--rounds 20000]

The time is that of a whole round, with the referee and a simple opponent. Exits 1 at 1 ms or more.
"""

import argparse
import sys
import time

from games.registry import get_game
from games.table import play_out
from tests.benchmarks.strength.margins import verdict


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--rounds", type=int, default=20_000)
    rounds = parser.parse_args().rounds
    lengths = {
        "rps": {"throws": rounds},
        "rpsls": {"best_of": min(rounds, 10_001)},
        "dynamite": {
            "max_rounds": rounds,
            "points_to_win": min(rounds, 50_000),
            "dynamite_count": rounds // 20,
        },
    }
    slowest = 0
    print("| game | opponent | rounds | ms a round |\n| --- | --- | --- | --- |")
    for slug, settings in lengths.items():
        game = get_game(slug)
        for opponent in ("random", "rock", "detective"):
            started = time.process_time()
            played = play_out(
                game, [game.house_bot("champion"), game.house_bot(opponent)], 1, **settings
            ).rounds_played
            milliseconds = 1000 * (time.process_time() - started) / played
            slowest = max(slowest, milliseconds)
            print(f"| {slug} | {opponent} | {played} | {milliseconds:.2f} |", flush=True)
    return verdict({"under 1 ms a move": slowest < 1})


if __name__ == "__main__":
    sys.exit(main())
