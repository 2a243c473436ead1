"""The throwing games' champions against the other house bots, at the default settings.

    uv run python -m tests.benchmarks.strength.throwing_house [--matches 40] [--seed 1]

Every match is a first meeting, with nothing to recall.
"""

from random import Random

from games.registry import get_game
from games.table import play_out
from tests.benchmarks.strength.options import series_parser


def main():
    options = series_parser(__doc__, matches=40).parse_args()
    dice = Random(options.seed)
    print("| game | opponent | matches won |\n| --- | --- | --- |")
    for game in map(get_game, ("dynamite", "rps", "rpsls")):
        champion = game.house_bot("champion")
        for opponent in (bot for bot in game.bots if bot is not champion):
            matches = (
                play_out(game, [champion, opponent], dice.getrandbits(48)) for _ in range(options.matches)
            )
            won = sum(match.ranks() == [1, 2] for match in matches)
            print(f"| {game.slug} | {opponent.name} | {won} of {options.matches} |", flush=True)


if __name__ == "__main__":
    main()
