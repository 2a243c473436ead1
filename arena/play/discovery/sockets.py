from django.urls import path

from arena.base.bus.feeds import Topic
from arena.base.web.viewers import feed
from arena.play.discovery.operations import scan_state

urlpatterns = [path("ws/scan", feed(Topic.SCAN, scan_state))]
