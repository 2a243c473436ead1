"""The bot check: a few real rounds, and what to do about whatever went wrong."""
