from django.apps import AppConfig

from arena.base.signals import server_started, tick


class ConnectedConfig(AppConfig):
    name = "arena.play.connected"
    label = "distributed"

    def ready(self) -> None:
        from arena.play.connected.presence import expect_returns, expire

        tick.connect(expire)
        server_started.connect(expect_returns)
