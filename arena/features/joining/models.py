from django.db import models

from arena.core.accounts.models import Token


class SignInCode(models.Model):
    """A row for each token that a code stands for, so that revoking a token takes it out of its codes too."""

    exported = False

    digest = models.CharField(max_length=64, db_index=True)
    token = models.ForeignKey(Token, on_delete=models.CASCADE, related_name="+")
    expires_at = models.DateTimeField()
