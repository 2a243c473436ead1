from django.apps import AppConfig


class ReplaysConfig(AppConfig):
    name = "arena.features.watching.replays"

    def ready(self) -> None:
        # Importing it subscribes to the bus, which workers need too.
        from arena.features.watching.replays import asking  # noqa: F401
