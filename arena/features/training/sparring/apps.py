from django.apps import AppConfig


class SparringConfig(AppConfig):
    name = "arena.features.training.sparring"

    def ready(self) -> None:
        from arena.base.signals import matches_ended
        from arena.features.training.sparring.operations import stop_if_unable_to_play

        matches_ended.connect(stop_if_unable_to_play)
