from django.db import models

from arena.core.bots.models import Bot


class Token(models.Model):
    """A secret that grants rights. Only its hash is stored, and deleting the row revokes it everywhere."""

    class Use(models.TextChoices):
        ORGANISER = "organiser", "organiser's API token"
        LINK = "link", "organiser's one-time link"
        OWNER = "owner", "bot owner's token"

    digest = models.CharField(max_length=64, unique=True)
    use = models.CharField(max_length=12, choices=Use)
    bot = models.ForeignKey(Bot, null=True, blank=True, on_delete=models.CASCADE, related_name="tokens")
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return f"{self.get_use_display()} {self.pk}"
