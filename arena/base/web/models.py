from django.db import models


class SharedSecret(models.Model):
    """The signing key of an arena on PostgreSQL, whose machines have no folder in common. One row."""

    exported = False

    key = models.CharField(max_length=100)
