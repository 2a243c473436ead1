"""Snake's champion against a bot that seeks food, avoids losing head-on crashes and keeps the most room.

    uv run python -m tests.benchmarks.strength.snake [--matches 100] [--seed 1] [--seats 2]

Exits 1 if a target is missed. The targets are for duels.
"""

import sys
from collections import Counter
from statistics import fmean
from time import process_time

from games.builtin.snake.bots import Champion, OneStepBot
from games.registry import get_game
from games.table import play_out
from tests.benchmarks.strength.margins import Estimate, verdict
from tests.benchmarks.strength.options import series_parser


class FloodFill(OneStepBot):
    name = "flood-fill"

    def liking(self, grid, cell):
        room = grid.room(cell)
        return room >= len(grid.me.cells), not grid.is_risky(cell), room, -grid.distance(cell, grid.food)


def timed_champion(milliseconds):
    class Timed(Champion):
        def move(self, question):
            began = process_time()
            move = super().move(question)
            milliseconds.append(1000 * (process_time() - began))
            return move

    return Timed


def main():
    parser = series_parser(__doc__, matches=100)
    parser.add_argument("--seats", type=int, default=2)
    options, milliseconds = parser.parse_args(), []
    bots = [timed_champion(milliseconds), *[FloodFill] * (options.seats - 1)]
    played = [play_out(get_game("snake"), bots, options.seed * 100_000 + n) for n in range(options.matches)]
    won = Estimate.of([100 * (min(it.ranks()[1:]) > 1) for it in played])
    deaths = Counter(death.cause for it in played if (death := it.state.snakes[0].death))
    print(f"Won {won.mean:.1f}% ± {won.error:.1f}, in {fmean(it.rounds_played for it in played):.0f} turns.")
    print(f"The champion's deaths: {dict(deaths)}")
    slow = sorted(milliseconds)[len(milliseconds) * 99 // 100]
    print(f"CPU time a move: {fmean(milliseconds):.1f} ms on average, 99% within {slow:.1f}.")
    return verdict({"90% won": won.mean >= 90, "100 ms a move": slow <= 100}) if options.seats == 2 else 0


if __name__ == "__main__":
    sys.exit(main())
