from django.apps import AppConfig

from arena.signals import matches_ended, tick


class TournamentsConfig(AppConfig):
    name = "arena.tournaments"

    def ready(self) -> None:
        from arena.tournaments import autopilot

        matches_ended.connect(autopilot.on_matches_ended)
        tick.connect(autopilot.on_tick)
