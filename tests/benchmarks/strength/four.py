"""Four in a row's champion against OpenSpiel's Monte Carlo tree search, with seats alternating.

    uv run --group roshambo python -m tests.benchmarks.strength.four [--matches 200] [--seed 1]

The search has OpenSpiel's example settings: 1,000 simulations, one random rollout each, a UCT constant of 2, and
its solver. Exits 1 if a target is missed.
"""

import sys
from collections import Counter
from statistics import fmean
from time import process_time

import pyspiel

from games.play import Match
from tests.benchmarks.strength.margins import Estimate, verdict
from tests.benchmarks.strength.options import series_parser

SIMULATIONS = 1000
THEIR_GAME = pyspiel.load_game("connect_four")


def play(seat, seed, milliseconds):
    """1 if the champion wins from this seat, 0 for a draw and -1 for a loss, as OpenSpiel's own rules score it."""
    rollouts = pyspiel.RandomRolloutEvaluator(1, seed)
    search = pyspiel.MCTSBot(THEIR_GAME, rollouts, 2, SIMULATIONS, 1000, True, seed, False)
    match = Match("four", *(["house:champion", None] if seat == 0 else [None, "house:champion"]), seed=seed)
    state = THEIR_GAME.new_initial_state()
    while not match.over:
        if match.to_move:
            match.step(search.step(state))
        else:
            began = process_time()
            match.step()
            milliseconds.append(1000 * (process_time() - began))
        state.apply_action(match.moves[state.current_player()])
    assert state.is_terminal() and state.returns()[seat] == match.scores[seat] - match.scores[1 - seat]
    return int(state.returns()[seat])


def main():
    options = series_parser(__doc__, matches=200).parse_args()
    milliseconds = []
    results = [play(n % 2, options.seed * 100_000 + n, milliseconds) for n in range(options.matches)]
    print("| champion's seat | won | drawn | lost |\n| --- | --- | --- | --- |")
    for seat, name in enumerate(("first", "second")):
        counts = Counter(results[seat::2])
        print(f"| {name} | {counts[1]} | {counts[0]} | {counts[-1]} |")
    won = Estimate.of([100 * (result == 1) for result in results])
    usual, slow = fmean(milliseconds), sorted(milliseconds)[len(milliseconds) * 99 // 100]
    print(f"\nWon {won.mean:.1f}% ± {won.error:.1f}.")
    print(
        f"CPU time a move: {usual:.1f} ms on average, 99% within {slow:.1f}, at most {max(milliseconds):.1f}."
    )
    return verdict({"90% won": won.mean >= 90, "50 ms a move": max(milliseconds) <= 50})


if __name__ == "__main__":
    sys.exit(main())
