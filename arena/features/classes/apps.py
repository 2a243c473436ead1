from django.apps import AppConfig

from arena.base.signals import tick


class ClassesConfig(AppConfig):
    name = "arena.features.classes"

    def ready(self) -> None:
        from arena.features.classes.countdown import on_tick

        tick.connect(on_tick)
