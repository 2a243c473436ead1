from django.urls import path

from arena.live.viewers import feed

urlpatterns = [path("ws/ratings", feed("ratings", pause=3))]
