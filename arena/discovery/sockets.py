from django.urls import path

from arena.discovery.operations import scan_state
from arena.live.viewers import feed

urlpatterns = [path("ws/scan", feed("scan", scan_state))]
