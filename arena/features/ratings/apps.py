from django.apps import AppConfig

from arena.base.database import in_background
from arena.base.signals import matches_ended, server_started


class RatingsConfig(AppConfig):
    name = "arena.features.ratings"

    def ready(self) -> None:
        from arena.features.ratings import fits

        matches_ended.connect(fits.tell_viewers)
        server_started.connect(lambda **_: in_background(fits.fit_in_advance), weak=False)
