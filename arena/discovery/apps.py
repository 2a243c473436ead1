from django.apps import AppConfig

from arena.signals import server_started


class DiscoveryConfig(AppConfig):
    name = "arena.discovery"

    def ready(self) -> None:
        server_started.connect(_keep_watch)


def _keep_watch(**signal: object) -> None:
    from arena.discovery.operations import keep_watch

    keep_watch()
