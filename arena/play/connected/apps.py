from django.apps import AppConfig

from arena.base.signals import tick


class ConnectedConfig(AppConfig):
    name = "arena.play.connected"
    label = "distributed"

    def ready(self) -> None:
        from arena.play.connected.presence import expire

        tick.connect(expire)
