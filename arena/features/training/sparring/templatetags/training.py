from itertools import pairwise
from typing import Any

from django import template

from arena.core.bots.models import Bot
from arena.core.events.models import Room
from arena.core.matches.models import Match
from arena.features.training.sparring.progress import (
    change_between,
    climb_in_words,
    gauntlets_by_version,
    ladder_of,
    room_ladder,
)
from arena.features.training.sparring.results import in_words, measure, results_of
from games.registry import get_game

register = template.Library()

VERSIONS_SHOWN = 12


@register.simple_tag
def progress_of(bot: Bot) -> dict[str, Any]:
    """Its versions that have a complete gauntlet, newest first, each beside the one before."""
    game = get_game(bot.game)
    gauntlets = list(gauntlets_by_version(bot.pk).items())[: VERSIONS_SHOWN + 1]
    versions: list[dict[str, Any]] = [
        {"number": number, "gauntlet": gauntlet, "results": results_of(gauntlet)}
        for number, gauntlet in gauntlets
    ]
    for version in versions:
        version["measure"] = in_words(game, measure(game, version["results"]))
    for new, old in pairwise(versions):
        new.update(earlier=old["number"], change=change_between(game, old["results"], new["results"]))
    return {
        "versions": versions[:VERSIONS_SHOWN],
        "ladder": ladder_of(game, versions[0]["results"] if versions else []),
        "running": bot.gauntlets.filter(bouts__match__in=Match.objects.open()).last(),
        "handed_in": set(bot.hand_ins.values_list("version", flat=True)),
    }


@register.inclusion_tag("features/training/sparring/room_ladder.html")
def room_climb() -> dict[str, Any]:
    """How far the current event's bots have climbed. It shows nothing until one has beaten the easiest house bot."""
    rungs = room_ladder(Room.get().event)
    return {"rungs": rungs, "in_words": climb_in_words(rungs)}
