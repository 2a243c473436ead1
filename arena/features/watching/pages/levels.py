"""House bots from easy to hard, as the lists of opponents show them."""

from collections import defaultdict
from collections.abc import Iterable

from arena.core.bots.models import Bot, Kind
from games.contract import Game

LEVELS = ("Easy", "Medium", "Hard")


def by_level(game: Game, bots: Iterable[Bot]) -> dict[str, list[tuple[Bot, str]]]:
    """Each with its description. The game's ladder is cut in three, and bots that are not on it come last."""
    house = {bot.strategy: bot for bot in bots if bot.kind == Kind.HOUSE}
    last = max(len(game.ladder) - 1, 1)
    # Where rungs set a score to reach, the easiest opponent is the one against which most can be scored.
    rungs = sorted(game.ladder, key=lambda rung: -(rung.goal or 0))
    levels = {rung.name: LEVELS[round(2 * step / last)] for step, rung in enumerate(rungs)}
    levels.setdefault("champion", "Hard")
    groups = defaultdict(list)
    for name in levels | game.house_bots:
        if name in house:
            groups[levels.get(name, "Unranked")].append((house[name], game.house_bots[name].about()))
    return dict(groups)
