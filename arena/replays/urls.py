from django.urls import path

from arena.replays import views

urlpatterns = [path("matches/<int:match_id>/faults", views.faults)]
