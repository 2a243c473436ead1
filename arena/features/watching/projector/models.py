"""Where the wall is in each story. It is stored, so that every wall, and the remote, show the same."""

from typing import Self

from django.db import models


class Remote(models.Model):
    """The organiser's switches. One row, which exists from the first time that it is saved."""

    exported = False

    paused_at = models.DateTimeField(null=True)
    hold_before_final = models.BooleanField(default=False)

    @classmethod
    def get(cls) -> Self:
        return cls.objects.first() or cls(pk=1)


class Progress(models.Model):
    exported = False

    subject = models.CharField(max_length=40, unique=True)
    """`tournament:ID`; `pinned:ID` for one that is not on show; or `lobby:ID` for an event without any."""
    position = models.JSONField(default=list)
    """That of the scene on show."""
    started_at = models.DateTimeField(null=True)
    """When that scene began. It moves on by the length of any pause. Null after a freeze, so that it begins anew."""
    watched_at = models.DateTimeField()
    """Roughly when a wall last showed it."""
    podium_at = models.DateTimeField(null=True)
