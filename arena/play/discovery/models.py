"""What is kept of scans: how far the latest has come, and what each bot found called itself."""

from datetime import timedelta
from typing import Self

from django.db import models
from django.utils import timezone

from arena.base.limits import NAME_LENGTH
from arena.core.bots.models import Bot

# A scan reports more often than this, unless its process has died.
LONGEST_SILENCE = timedelta(seconds=15)


class Scan(models.Model):
    """One row, which all web processes share."""

    exported = False

    class Status(models.TextChoices):
        IDLE = "idle"
        OFF = "off"
        SCANNING = "scanning"
        DONE = "done"
        FAILED = "failed"

    status = models.CharField(max_length=8, choices=Status, default=Status.IDLE)
    again = models.BooleanField(default=False)
    """Another scan was asked for during this one, which may already have passed the new bot's address."""
    networks = models.JSONField(default=list)
    probed = models.PositiveIntegerField(default=0)
    total = models.PositiveIntegerField(default=0)
    found = models.PositiveIntegerField(default=0)
    problem = models.TextField(blank=True)
    reported_at = models.DateTimeField(default=timezone.now)

    @classmethod
    def get(cls) -> Self:
        return cls.objects.first() or cls(pk=1)

    @property
    def running(self) -> bool:
        return self.status == self.Status.SCANNING and timezone.now() - self.reported_at < LONGEST_SILENCE


class Sighting(models.Model):
    """The name in a bot's last `/ping`. A scan undoes the organiser's rename only when this name changes."""

    bot = models.OneToOneField(Bot, on_delete=models.CASCADE, related_name="sighting")
    name = models.CharField(max_length=NAME_LENGTH)
