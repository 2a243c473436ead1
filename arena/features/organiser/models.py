from django.db import models

from arena.core.bots.models import Bot
from arena.core.events.models import Event


class FormerEntry(models.Model):
    """A bot that was taken from this event to another. It stays on this one's list, and comes back if it reopens."""

    event = models.ForeignKey(Event, on_delete=models.PROTECT, related_name="former_entries")
    bot = models.ForeignKey(Bot, on_delete=models.CASCADE, related_name="former_entries")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["event", "bot"], name="one_former_entry_a_bot")]


class SharedBan(models.Model):
    """A bot that was banned with its student, and not by itself. It is let back with them."""

    bot = models.OneToOneField(Bot, on_delete=models.CASCADE, related_name="shared_ban")
