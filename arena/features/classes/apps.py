from django.apps import AppConfig

from arena.base.signals import late_entry, tick, tournament_started


class ClassesConfig(AppConfig):
    name = "arena.features.classes"

    def ready(self) -> None:
        from arena.features.classes import countdown, roll

        tick.connect(countdown.on_tick)
        tournament_started.connect(roll.on_start)
        late_entry.connect(roll.on_late_entry)
