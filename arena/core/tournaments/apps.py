from django.apps import AppConfig

from arena.base.signals import matches_ended, tick


class TournamentsConfig(AppConfig):
    name = "arena.core.tournaments"

    def ready(self) -> None:
        from arena.core.tournaments import automatic_steps

        matches_ended.connect(automatic_steps.on_matches_ended)
        tick.connect(automatic_steps.on_tick)
