"""How often a random bot is said to have a habit.

uv run python -m tests.benchmarks.strength.scouting
"""

from itertools import count
from random import Random

from games.registry import all_games
from games.scouting.report import Appearance, scout
from games.table import play_out

REPORTS = 500
MOST_ROUNDS_IN_A_REPORT = 2000


def random_matches(game):
    bots = [game.house_bot("random")] * min(4, game.most_seats)
    for seed in count():
        referee = play_out(game, bots, seed)
        yield Appearance(referee.rules.settings, len(bots), 0, referee.transcript)


def at_least(rounds, matches):
    while rounds > 0:
        yield (match := next(matches))
        rounds -= len(match.transcript.moves)


if __name__ == "__main__":
    print("| game | reports with a false claim |\n| --- | --- |")
    for game in all_games().values():
        matches, dice = random_matches(game), Random(1)
        reports = (
            scout(game, at_least(dice.randint(30, MOST_ROUNDS_IN_A_REPORT), matches)) for _ in range(REPORTS)
        )
        false = sum(bool(r.patterns or (r.predictability and r.predictability.predictable)) for r in reports)
        print(f"| {game.slug} | {false} of {REPORTS} |")
