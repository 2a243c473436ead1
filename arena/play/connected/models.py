from django.db import models

from arena.core.bots.models import Bot


class Presence(models.Model):
    """A bot's connection to some web process, which renews it. That of a process that died runs out."""

    bot = models.OneToOneField(Bot, primary_key=True, on_delete=models.CASCADE, related_name="presence")
    holder = models.CharField(max_length=16)
    expires_at = models.DateTimeField()

    exported = False
