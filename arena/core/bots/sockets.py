from django.urls import path

from arena.base.bus.feeds import Topic
from arena.base.web.viewers import feed

urlpatterns = [path("ws/bots", feed(Topic.BOTS, pause=0.1))]
