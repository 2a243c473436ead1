from itertools import islice, pairwise
from typing import Any

from django import template

from arena.core.bots.models import Bot
from arena.core.events.models import Room
from arena.core.matches.models import Match
from arena.features.training.sparring import progress
from arena.features.training.sparring.results import in_words, measure
from games.registry import get_game

register = template.Library()

GAUNTLETS_SHOWN = 12


@register.simple_tag
def progress_of(bot: Bot) -> dict[str, Any]:
    """Its complete gauntlets with their versions, newest first, each compared with the one before."""
    game = get_game(bot.game)
    versions: list[dict[str, Any]] = []
    for gauntlet, results in islice(progress.history(bot.gauntlets.all()), GAUNTLETS_SHOWN + 1):
        number, words = progress.version_of(results), in_words(game, measure(game, results))
        versions.append({"number": number, "gauntlet": gauntlet, "results": results, "measure": words})
    for new, old in pairwise(versions):
        new.update(
            earlier=old["number"], change=progress.change_between(game, old["results"], new["results"])
        )
    return {
        "versions": versions[:GAUNTLETS_SHOWN],
        "ladder": progress.ladder_of(game, versions[0]["results"] if versions else []),
        "running": bot.gauntlets.filter(bouts__match__in=Match.objects.open()).last(),
        "handed_in": set(bot.hand_ins.values_list("version", flat=True)),
    }


@register.inclusion_tag("features/training/sparring/room_ladder.html")
def room_climb() -> dict[str, Any]:
    """How far the current event's bots have climbed. It shows nothing until one has beaten the easiest house bot."""
    rungs = progress.room_ladder(Room.get().event)
    return {"rungs": rungs.items(), "in_words": progress.climb_in_words(rungs)}
