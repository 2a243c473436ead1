from django.urls import path

from arena.play.connected.polling import serve_poll
from arena.play.connected.websocket import serve_websocket

urlpatterns = [path("ws/bot", serve_websocket)]  # type: ignore[arg-type]
http_urlpatterns = [path("poll/bot", serve_poll)]  # type: ignore[arg-type]
