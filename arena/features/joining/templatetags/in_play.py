"""Lists what a bot is playing or waiting to play, so that its owner can see what is in the way and stop it."""

from typing import Any

from django import template
from django.db.models import Count, F, Q

from arena.core.bots.models import Bot
from arena.core.matches.models import Match, Status

register = template.Library()

MOST_MATCHES = 6


@register.inclusion_tag("features/joining/in_play.html")
def in_play(bot: Bot, but_match: int = 0, but_gauntlet: int = 0) -> dict[str, Any]:
    """A tournament or a gauntlet is one row, however many matches it has. `but_` names what is waiting."""
    matches = Match.objects.open().played_by(bot.pk).exclude(bout__gauntlet=but_gauntlet)
    alone = Q(fixture=None, bout=None)
    groups = matches.exclude(alone).values(
        tournament=F("fixture__tournament"), name=F("fixture__tournament__name"), gauntlet=F("bout__gauntlet")
    )
    running, paused = (Count("pk", filter=Q(status=status)) for status in (Status.RUNNING, Status.PAUSED))
    singles = matches.filter(alone).exclude(pk=but_match).order_by("pk").prefetch_related("seats")
    return {
        "bot": bot,
        "waits": but_match or but_gauntlet,
        "groups": groups.annotate(left=Count("pk"), running=running, paused=paused).order_by("-running"),
        "matches": singles[:MOST_MATCHES],
    }
