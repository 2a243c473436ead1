from django.urls import path

from arena.base.bus.feeds import Topic
from arena.base.web.viewers import feed

urlpatterns = [path("ws/ratings", feed(Topic.RATINGS, pause=3))]
