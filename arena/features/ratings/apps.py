import threading
from collections.abc import Sequence
from typing import Any

from django.apps import AppConfig

from arena.base.bus import feeds
from arena.base.bus.feeds import Topic
from arena.base.signals import matches_ended, server_started


def _tell_viewers(matches: Sequence[Any], **_: Any) -> None:
    if any(match.rated and not match.sealed for match in matches):
        feeds.changed(Topic.RATINGS)


def _fit_in_advance(**_: Any) -> None:
    from arena.features.ratings.fits import fit_in_advance

    threading.Thread(target=fit_in_advance, daemon=True).start()


class RatingsConfig(AppConfig):
    name = "arena.features.ratings"

    def ready(self) -> None:
        matches_ended.connect(_tell_viewers)
        server_started.connect(_fit_in_advance)
