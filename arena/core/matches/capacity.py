"""A bot holds as many matches at once as its `at_once`, and each match that it is in has a `Claim` on it."""

from django.db.models import Case, Count, F, IntegerField, OuterRef, QuerySet, Subquery, When

from arena.core.bots.models import SLOW_MOVE_MS, Bot
from arena.core.matches.models import Claim


def at_once(path: str = "") -> Case:
    """`Bot.at_once` for a query. `path` leads to the bot, as "bot__" does from a seat."""
    slow = When(**{f"{path}move_ms__gt": SLOW_MOVE_MS}, then=1)
    return Case(slow, default=F(f"{path}capacity"), output_field=IntegerField())


def filled_by(claims: QuerySet[Claim]) -> QuerySet[Bot]:
    """The bots in which these claims leave no room for another match."""
    held = claims.filter(key=OuterRef("key")).values("key").annotate(count=Count("pk")).values("count")
    return Bot.objects.alias(room=at_once()).filter(key__in=claims.values("key"), room__lte=Subquery(held))
