"""The dilemma's classic strategies against Axelrod's, and a round robin of its house bots at the default settings.

    uv run --group peers python -m tests.benchmarks.strength.dilemma [--matches 20] [--seed 1]

With no noise and a fixed length, each pair of strategies must score just as it does in Axelrod. Exits 1 if not.
"""

import sys
from collections import defaultdict
from itertools import combinations, product
from random import Random

import axelrod

from games.builtin.dilemma.game import GAME
from games.play import play
from tests.benchmarks.strength.margins import Estimate, verdict
from tests.benchmarks.strength.options import series_parser

CLASSICS = {
    "always-cooperate": axelrod.Cooperator,
    "always-defect": axelrod.Defector,
    "tit-for-tat": axelrod.TitForTat,
    "tit-for-two-tats": axelrod.TitFor2Tats,
    "suspicious": axelrod.SuspiciousTitForTat,
    "grudger": axelrod.Grudger,
    "pavlov": axelrod.WinStayLoseShift,
    "prober": axelrod.Prober,
}
LENGTHS = (1, 2, 3, 7, 200)


def agrees(first, second, rounds):
    theirs = axelrod.Match((CLASSICS[first](), CLASSICS[second]()), turns=rounds)
    theirs.play()
    ours = play(GAME, first, second, rounds=rounds, noise=0, continuation=0)
    if tuple(theirs.final_score()) != tuple(ours.scores):
        print(f"{first} v {second}, {rounds} rounds: {ours.scores} here, {theirs.final_score()} in Axelrod")
    return tuple(theirs.final_score()) == tuple(ours.scores)


def round_robin(dice):
    """Each bot's points a round."""
    points = defaultdict(float)
    for pair in combinations(GAME.house_bots, 2):
        match = play(GAME, *pair, seed=dice.getrandbits(63))
        for name, score in zip(pair, match.scores, strict=True):
            points[name] += score / match.rounds_played / (len(GAME.house_bots) - 1)
    return points


def main():
    options = series_parser(__doc__, matches=20).parse_args()
    compared = [agrees(*case) for case in product(CLASSICS, CLASSICS, LENGTHS)]
    print(f"{sum(compared)} of {len(compared)} matches score as in Axelrod {axelrod.__version__}.\n")
    dice = Random(options.seed)
    runs = [round_robin(dice) for _ in range(options.matches)]
    means = {name: Estimate.of([run[name] for run in runs]) for name in GAME.house_bots}
    ranked = sorted(means, key=means.get, reverse=True)
    print("| bot | points a round |\n| --- | --- |")
    for name in ranked:
        print(f"| {name} | {means[name].mean:.2f} ± {means[name].error:.2f} |")
    return verdict(
        {"the same scores as Axelrod": all(compared), "the champion first": ranked[0] == "champion"}
    )


if __name__ == "__main__":
    sys.exit(main())
