from django.apps import AppConfig


class ReplaysConfig(AppConfig):
    name = "arena.features.watching.replays"

    def ready(self) -> None:
        from arena.features.watching.replays.asking import listen

        listen()
