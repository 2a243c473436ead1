from django.urls import path

from arena.base.bus.feeds import Topic
from arena.base.web.viewers import feed
from arena.core.events.models import Room

urlpatterns = [path("ws/announcement", feed(Topic.ANNOUNCEMENT, lambda: {"text": Room.get().announcement}))]
