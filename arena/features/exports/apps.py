import threading
from typing import Any

from django.apps import AppConfig

from arena.base.signals import server_started


def _start_sending(**_: Any) -> None:
    from arena.features.exports.outbox import keep_sending

    threading.Thread(target=keep_sending, name="webhooks", daemon=True).start()


class ExportsConfig(AppConfig):
    name = "arena.features.exports"
    label = "results"

    def ready(self) -> None:
        server_started.connect(_start_sending)
