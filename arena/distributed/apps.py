from django.apps import AppConfig

from arena.signals import tick


class DistributedConfig(AppConfig):
    name = "arena.distributed"

    def ready(self) -> None:
        from arena.distributed.presence import expire

        tick.connect(expire)
