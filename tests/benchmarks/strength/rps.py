"""The champion and greenberg against the 43 bots of the International RoShamBo Programming Competition.

    uv run --group roshambo python -m tests.benchmarks.strength.rps [--matches 40] [--seed 1]

A result is throws won less throws lost, in a match of 1,000. Exits 1 if a target is missed.
"""

import ctypes
import sys
from random import Random

import pyspiel

from games.builtin.rps.game import GAME
from games.builtin.rps.rules import MOVES
from tests.benchmarks.strength.margins import Estimate, verdict
from tests.benchmarks.strength.options import series_parser

THROWS = 1000
TARGET = 320
MATCH = pyspiel.load_game(f"repeated_game(stage_game=matrix_rps(),num_repetitions={THROWS})")


class Champion:
    """The house bot as an OpenSpiel player in the first seat. Both number rock, paper and scissors alike."""

    def __init__(self, dice):
        self.bot = GAME.house_bot("champion")({"opponentName": "", "throws": THROWS}, dice)
        self.started = False

    def step(self, state):
        if self.started:
            self.bot.observe(MOVES[state.history()[-1]])
        self.started = True
        return MOVES.index(self.bot.move(None))


def play(contender, opponent, dice):
    # The competition's bots take their luck from the C library.
    ctypes.CDLL(None).srandom(dice.getrandbits(31))
    first = Champion(dice) if contender == "champion" else pyspiel.make_roshambo_bot(0, contender, THROWS)
    second = pyspiel.make_roshambo_bot(1, opponent, THROWS)
    state = MATCH.new_initial_state()
    while not state.is_terminal():
        state.apply_actions([first.step(state), second.step(state)])
    return state.returns()[0]


def main():
    options = series_parser(__doc__, matches=40).parse_args()
    dice = Random(options.seed)
    results = {"champion": {}, "greenberg": {}}
    print("| opponent | champion | greenberg |\n| --- | --- | --- |")
    for opponent in pyspiel.roshambo_bot_names():
        for contender, row in results.items():
            row[opponent] = Estimate.of([play(contender, opponent, dice) for _ in range(options.matches)])
        print(
            f"| {opponent} | {results['champion'][opponent]} | {results['greenberg'][opponent]} |", flush=True
        )
    print()
    means, worst = {}, {}
    for contender, row in results.items():
        hardest = min(row, key=row.get)
        means[contender], worst[contender] = Estimate.across(row.values()), row[hardest]
        print(f"{contender}: mean {means[contender]}, worst {row[hardest]} against {hardest}")
    floor = worst["greenberg"].mean - 2 * worst["greenberg"].error
    return verdict(
        {
            f"a mean of +{TARGET}": means["champion"].mean >= TARGET,
            "a worst result within two standard errors of greenberg's, or better": worst["champion"].mean
            >= floor,
        }
    )


if __name__ == "__main__":
    sys.exit(main())
