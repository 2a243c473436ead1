from django.urls import path

from arena.base.web.viewers import feed

urlpatterns = [path("ws/bots", feed("bots", pause=0.1))]
