from django.apps import AppConfig

from arena.base.signals import tournament_started


class ProjectorConfig(AppConfig):
    name = "arena.features.watching.projector"

    def ready(self) -> None:
        from arena.features.watching.projector import holding

        tournament_started.connect(holding.hold)
