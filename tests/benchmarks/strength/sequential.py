"""How often `arena compare` reaches each verdict, and after how many trials, when the truth is known.

uv run python -m tests.benchmarks.strength.sequential
"""

from collections import Counter
from random import Random
from statistics import median

from games.competition.sequential import MOST_TRIALS, SequentialTest, Verdict

RUNS = 2000
TRUTHS = [(0.5, 0.5), (0.2, 0.2), (0.55, 0.45), (0.6, 0.4), (0.3, 0.1), (0.8, 0.2)]


def simulate(new, old, runs, seed=1):
    """Each verdict's share and the median of trials, when each bot takes a trial with the given chance."""
    dice, verdicts, lengths = Random(seed), Counter(), []
    for _ in range(runs):
        test = SequentialTest()
        for outcome in dice.choices((1, -1, 0), (new, old, max(0, 1 - new - old)), k=MOST_TRIALS):
            test.add(outcome)
            if test.verdict() != Verdict.UNDECIDED:
                break
        verdicts[test.verdict()] += 1
        lengths.append(test.trials)
    return {verdict: verdicts[verdict] / runs for verdict in Verdict}, median(lengths)


if __name__ == "__main__":
    print(f"| new wins | old wins | {' | '.join(Verdict)} | median trials |\n{'| --- ' * 7}|")
    for new, old in TRUTHS:
        shares, trials = simulate(new, old, RUNS)
        print(f"| {new:.0%} | {old:.0%} | {' | '.join(f'{s:.1%}' for s in shares.values())} | {trials:.0f} |")
