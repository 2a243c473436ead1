from django.urls import path

from arena.base.web.viewers import feed

urlpatterns = [path("ws/ratings", feed("ratings", pause=3))]
