"""A gauntlet only groups matches. Its results are read from them."""

from django.db import models

from arena.core.bots.models import Bot
from arena.core.matches.models import Match


class Gauntlet(models.Model):
    bot = models.ForeignKey(Bot, on_delete=models.CASCADE, related_name="gauntlets")
    seed = models.BigIntegerField(null=True, blank=True)
    """That the bot's later gauntlets take too. Null if it was for this one alone."""
    created_at = models.DateTimeField(auto_now_add=True)

    def get_absolute_url(self) -> str:
        return f"/gauntlets/{self.pk}"

    def open_matches(self) -> models.QuerySet[Match]:
        return Match.objects.open().filter(bout__gauntlet=self)


class Bout(models.Model):
    """A match of a gauntlet."""

    gauntlet = models.ForeignKey(Gauntlet, on_delete=models.CASCADE, related_name="bouts")
    match = models.OneToOneField(Match, on_delete=models.CASCADE, related_name="bout")
    opponent = models.CharField(max_length=40, blank=True)
    """Its name, or empty for all the house bots at one table."""
    seat = models.PositiveSmallIntegerField(default=0)
    """The challenger's."""
