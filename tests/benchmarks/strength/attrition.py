"""How often Attrition's champion comes first among house bots drawn at random, with replacement.

    uv run python -m tests.benchmarks.strength.attrition [--wars 2000] [--seed 1]

Exits 1 if a target is missed. At tables without exactly one `all-in` the champion must come first more
often than any other house bot, seat for seat, and at twice its fair share from 4 seats up; and it must
average under 1 ms a move.
"""

import argparse
import math
import sys
import time
from collections import Counter
from random import Random

from games.builtin.attrition.champion import Champion
from games.builtin.attrition.game import GAME
from games.table import play_out

SIZES = range(3, 9)
OTHERS = [bot for bot in GAME.bots if bot is not Champion]


class TimedChampion(Champion):
    seconds = 0.0
    moves = 0

    def move(self, question):
        started = time.thread_time()
        wager = super().move(question)
        TimedChampion.seconds += time.thread_time() - started
        TimedChampion.moves += 1
        return wager


class Tally:
    def __init__(self):
        self.seats = Counter()
        self.firsts = Counter()

    def add(self, bots, ranks):
        for bot, rank in zip(bots, ranks, strict=True):
            self.seats[bot.name] += 1
            # A shared first place counts as a share, or dying together would pay.
            self.firsts[bot.name] += (rank == 1) / ranks.count(1)

    def rate(self, name):
        return self.firsts[name] / max(1, self.seats[name])

    def best_other(self):
        return max((name for name in self.seats if name != "champion"), key=self.rate)

    def row(self, size):
        wars, rate, other = self.seats["champion"], self.rate("champion"), self.best_other()
        error = math.sqrt(rate * (1 - rate) / wars)
        return (
            f"| {size} | {wars} | {rate:.1%} ± {error:.1%} | {rate * size:.2f} "
            f"| `{other}` {self.rate(other):.1%} |"
        )


def play(size, wars, seed):
    """The tallies of tables without, and with, exactly one all-in."""
    dice = Random(f"{seed}/{size}")
    tallies = Tally(), Tally()
    for _ in range(wars):
        bots = dice.choices(OTHERS, k=size - 1)
        bots.insert(dice.randrange(size), TimedChampion)
        lone_all_in = [bot.name for bot in bots].count("all-in") == 1
        tallies[lone_all_in].add(bots, play_out(GAME, bots, dice.getrandbits(48)).ranks())
    return tallies


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--wars", type=int, default=2000, help="at each size")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    results = {size: play(size, options.wars, options.seed) for size in SIZES}
    for lone_all_in, title in enumerate(("Without exactly one all-in", "With exactly one all-in")):
        print(f"\n{title}\n\n| seats | wars | champion first | times its fair share | best other bot |")
        print("| --- | --- | --- | --- | --- |")
        for size, tallies in results.items():
            if tallies[lone_all_in].seats:
                print(tallies[lone_all_in].row(size))
    milliseconds = 1000 * TimedChampion.seconds / TimedChampion.moves
    print(f"\n{milliseconds:.2f} ms of CPU a move")
    missed = [
        f"{size} seats"
        for size, (tally, _) in results.items()
        if tally.rate("champion") <= tally.rate(tally.best_other())
        or (size >= 4 and tally.rate("champion") < 2 / size)
    ] + ["time"] * (milliseconds >= 1)
    print(f"Missed: {', '.join(missed)}" if missed else "Every target is met.")
    return bool(missed)


if __name__ == "__main__":
    sys.exit(main())
