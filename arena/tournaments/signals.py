"""What tournaments tell the layers above them."""

from django.dispatch import Signal

tournament_finished = Signal()
"""With `tournament`, once that is committed; again if a replay reopens it. Its results may still be sealed."""
