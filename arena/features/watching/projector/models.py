"""Where the wall is in each story. It is stored, so that every wall, and the remote, show the same."""

from typing import Self

from django.db import models

from arena.core.events.models import Event, Room


class Remote(models.Model):
    """The organiser's switches. One row, which exists from the first time that it is saved."""

    exported = False

    paused = models.BooleanField(default=False)
    hold_before_final = models.BooleanField(default=False)
    round_by_round = models.BooleanField(default=False)

    @classmethod
    def of(cls, event: Event | None) -> Self:
        """The switches apply only to the current event."""
        return (cls.objects.first() if event == Room.get().event else None) or cls()


class Progress(models.Model):
    exported = False

    subject = models.CharField(max_length=40, unique=True)
    """`tournament:ID`; `pinned:ID` for one that is not on show; or `lobby:ID` for an event without any."""
    position = models.JSONField(default=list)
    """That of the scene on show."""
    elapsed = models.FloatField(null=True)
    """The seconds for which a wall has shown that scene. Null until it begins, and after a freeze."""
    match_id = models.BigIntegerField(null=True)
    live = models.BooleanField(default=False)
    """The scene's match was in play when it began, and the wall has not missed its end."""
    round = models.PositiveIntegerField(default=0)
    """The last that was shown live. A replay goes on from it."""
    result_at = models.FloatField(null=True)
    """How far into the scene the live match ended."""
    watched_at = models.DateTimeField()
    """When a wall last showed it, to within a second or two."""
    podium_at = models.DateTimeField(null=True)
    """When the podium had been shown to its end."""
