import secrets

from django.db import models
from django.db.models import F, OuterRef, QuerySet
from django.utils import timezone

from arena.core.bots.models import KEY_LENGTH
from arena.core.matches.models import Match
from arena.core.tournaments.models import FROZEN, Stage, Tournament


def new_secret() -> str:
    return secrets.token_hex(20)


class Webhook(models.Model):
    url = models.CharField(max_length=KEY_LENGTH)
    secret = models.CharField(max_length=40, default=new_secret)
    """Signs what is sent, so it cannot be stored as a hash."""
    rated_only = models.BooleanField(default=False)
    last_match = models.BigIntegerField(default=0)
    last_tournament = models.BigIntegerField(default=0)
    """The highest ids that have been considered for a delivery."""
    next_try = models.DateTimeField(default=timezone.now)
    """In the future while a process is sending, and after a failure."""
    failures = models.PositiveIntegerField(default=0)
    last_error = models.CharField(max_length=200, blank=True)
    delivered = models.PositiveIntegerField(default=0)

    @property
    def waiting(self) -> int:
        return self.due_matches().count() + self.due_tournaments().count()

    def due_matches(self) -> QuerySet["Delivery"]:
        return self.deliveries.filter(match__in=Match.objects.finished().filter(pk=OuterRef("match")))

    def due_tournaments(self) -> QuerySet["Delivery"]:
        finished = Tournament.objects.filter(status=Stage.FINISHED).exclude(FROZEN)
        return self.deliveries.filter(tournament__in=finished).exclude(told_ending=F("tournament__ended_at"))


class Delivery(models.Model):
    """A match or tournament to send to a webhook, once it is finished and public."""

    webhook = models.ForeignKey(Webhook, on_delete=models.CASCADE, related_name="deliveries")
    match = models.ForeignKey(Match, null=True, on_delete=models.CASCADE, related_name="+")
    tournament = models.ForeignKey(Tournament, null=True, on_delete=models.CASCADE, related_name="+")
    told_ending = models.DateTimeField(null=True)
    """The tournament's `ended_at` when it was last sent. If it is played again, it ends and is sent again."""
    attempts = models.PositiveIntegerField(default=0)
