"""A bot holds as many matches at once as its `capacity`, and each match that it is in has a `Claim` on it."""

from django.db.models import Count, OuterRef, QuerySet, Subquery

from arena.core.bots.models import Bot
from arena.core.matches.models import Claim


def filled_by(claims: QuerySet[Claim]) -> QuerySet[Bot]:
    """The bots in which these claims leave no room for another match."""
    held = claims.filter(key=OuterRef("key")).values("key").annotate(count=Count("pk")).values("count")
    return Bot.objects.filter(key__in=claims.values("key"), capacity__lte=Subquery(held))
