from django.apps import AppConfig

from arena.base.signals import matches_ended, tick


class TournamentsConfig(AppConfig):
    name = "arena.core.tournaments"

    def ready(self) -> None:
        from arena.core.tournaments import autopilot

        matches_ended.connect(autopilot.on_matches_ended)
        tick.connect(autopilot.on_tick)
