from django.apps import AppConfig

from arena.base.signals import server_started


class DiscoveryConfig(AppConfig):
    name = "arena.play.discovery"

    def ready(self) -> None:
        server_started.connect(_keep_watch)


def _keep_watch(**signal: object) -> None:
    from arena.play.discovery.operations import keep_watch

    keep_watch()
