"""The site as an ASGI application. An app's `sockets.py` has `urlpatterns`, and may have `http_urlpatterns`
for requests that wait, and so must not hold one of Django's threads."""

from channels.routing import ProtocolTypeRouter, URLRouter
from django.urls import re_path

from arena.base.layout import modules_named
from arena.base.web.fair_queue import FairQueue
from arena.base.web.gate import Gate, turn_away
from arena.base.web.pages import Pages
from arena.features.classes.socket_door import SocketDoor

_django = FairQueue(Pages())
_modules = list(modules_named("sockets"))
_waiting = [route for module in _modules for route in getattr(module, "http_urlpatterns", [])]
_sockets = [route for module in _modules for route in module.urlpatterns]

application = Gate(
    ProtocolTypeRouter(
        {
            "http": URLRouter([*_waiting, re_path("", _django)]),  # type: ignore[arg-type]
            "websocket": SocketDoor(URLRouter([*_sockets, re_path("", turn_away)])),  # type: ignore[arg-type]
        }
    )
)
