from django.apps import AppConfig

from arena.base.signals import server_started


class DiscoveryConfig(AppConfig):
    name = "arena.play.discovery"

    def ready(self) -> None:
        server_started.connect(_start)


def _start(**_: object) -> None:
    from arena.play.discovery.operations import start_discovery

    start_discovery()
