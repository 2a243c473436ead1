"""How the lower layers tell the higher ones that something happened. Connect to them in `AppConfig.ready`."""

from django.dispatch import Signal

matches_ended = Signal()
"""With `matches`, a list of those that became finished or void. Sent once they are committed, by whichever
process ended them. A crash can lose it, so whatever depends on it also catches up on `tick`."""

tournament_started = Signal()
"""With `tournament`. Sent inside the transaction that starts it, before its first match is queued."""

late_entry = Signal()
"""With `tournament` and `entrants`, which were added after its start. Sent inside the transaction."""

tick = Signal()
"""Sent by each worker every few seconds, from its loop: receivers must be quick, and safe to run twice at once."""

server_started = Signal()
"""Sent once in each web process, in a thread, when it is listening."""
