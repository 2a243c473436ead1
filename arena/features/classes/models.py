from django.db import models

from arena.core.events.models import Event
from arena.core.tournaments.models import Tournament


class PlannedStart(models.Model):
    """The tournament that starts when an event's countdown ends. The row is deleted then."""

    event = models.OneToOneField(Event, on_delete=models.CASCADE, related_name="+")
    tournament = models.ForeignKey(Tournament, on_delete=models.CASCADE, related_name="+")
    enter_everyone = models.BooleanField(default=True)
    """Every bot that is online then is entered first."""
