from django.apps import AppConfig


class SparringConfig(AppConfig):
    name = "arena.sparring"

    def ready(self) -> None:
        from arena.signals import matches_ended
        from arena.sparring.operations import stop_if_unable_to_play

        matches_ended.connect(stop_if_unable_to_play)
