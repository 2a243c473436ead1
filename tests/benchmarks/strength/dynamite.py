"""A Dynamite house bot against half of the frozen field, at the default settings.

    uv run python -m tests.benchmarks.strength.dynamite [--half held-out] [--bot champion] [--matches 100] [--seed 1]

Tune with `--half tuning` only. Exits 1 if a target is missed. A drawn match counts as not won.
"""

import sys
from random import Random

from games.builtin.dynamite.game import GAME
from games.table import play_out
from tests.benchmarks.strength.dynamite_field import HELD_OUT, TUNING
from tests.benchmarks.strength.margins import Estimate, verdict
from tests.benchmarks.strength.options import series_parser

HALVES = {"held-out": HELD_OUT, "tuning": TUNING}
TARGET_PERCENT = 95


def main():
    parser = series_parser(__doc__, matches=100)
    parser.add_argument("--half", choices=HALVES, default="held-out")
    parser.add_argument("--bot", choices=GAME.house_bots, default="champion")
    options = parser.parse_args()
    dice, contender = Random(options.seed), GAME.house_bot(options.bot)
    percents = []
    print("| opponent | kind | matches won | mean lead in points |\n| --- | --- | --- | --- |")
    for opponent in HALVES[options.half]:
        wins, leads = [], []
        for _ in range(options.matches):
            referee = play_out(GAME, [contender, opponent], dice.getrandbits(48))
            wins.append(referee.ranks() == [1, 2])
            leads.append(referee.state.scores[0] - referee.state.scores[1])
        percents.append(Estimate.of([100 * won for won in wins]))
        kind = opponent.__module__.rpartition(".")[2].replace("_", " ")
        print(f"| {opponent.name} | {kind} | {sum(wins)} of {len(wins)} | {Estimate.of(leads)} |", flush=True)
    overall = Estimate.across(percents)
    print(f"\n{options.bot} won {overall.mean:.1f}% ± {overall.error:.1f}")
    return verdict(
        {
            f"{TARGET_PERCENT}% of matches won": overall.mean >= TARGET_PERCENT,
            "no opponent ahead beyond sampling error": all(
                mean + 2 * error >= 50 for mean, error in percents
            ),
        }
    )


if __name__ == "__main__":
    sys.exit(main())
