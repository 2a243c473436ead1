"""The admin panel's lists, which register themselves when Django imports this package."""

from arena.features.organiser.admin import accounts, bots, matches, tournaments  # noqa: F401
