from collections.abc import Sequence
from typing import Any

from django.apps import AppConfig

from arena.live import feeds
from arena.signals import matches_ended


def _tell_viewers(matches: Sequence[Any], **_: Any) -> None:
    if any(match.rated and not match.sealed for match in matches):
        feeds.changed("ratings")


class RatingsConfig(AppConfig):
    name = "arena.ratings"

    def ready(self) -> None:
        matches_ended.connect(_tell_viewers)
