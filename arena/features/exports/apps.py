from django.apps import AppConfig

from arena.base.database import in_background
from arena.base.signals import server_started


def _start_sending(**_: object) -> None:
    from arena.features.exports.outbox import keep_sending

    in_background(keep_sending)


class ExportsConfig(AppConfig):
    name = "arena.features.exports"
    label = "results"

    def ready(self) -> None:
        server_started.connect(_start_sending)
