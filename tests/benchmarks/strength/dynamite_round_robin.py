"""How hard the frozen Dynamite field is: the share of matches that each of its bots wins against the others.

uv run python -m tests.benchmarks.strength.dynamite_round_robin [--matches 6] [--seed 1]
"""

from collections import Counter
from itertools import combinations
from random import Random

from games.builtin.dynamite.game import GAME
from games.table import play_out
from tests.benchmarks.strength.dynamite_field import HELD_OUT, TUNING
from tests.benchmarks.strength.options import series_parser

FIELD = TUNING + HELD_OUT


def main():
    options = series_parser(__doc__, matches=6).parse_args()
    dice, wins = Random(options.seed), Counter()
    for first, second in [*combinations(FIELD, 2)] * options.matches:
        ranks = play_out(GAME, [first, second], dice.getrandbits(48)).ranks()
        wins.update({first: ranks == [1, 2], second: ranks == [2, 1]})
    print("| bot | half | matches won |\n| --- | --- | --- |")
    for bot, won in wins.most_common():
        half = "tuning" if bot in TUNING else "held-out"
        print(f"| {bot.name} | {half} | {won / options.matches / (len(FIELD) - 1):.0%} |")


if __name__ == "__main__":
    main()
