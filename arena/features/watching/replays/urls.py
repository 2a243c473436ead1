from django.urls import path

from arena.features.watching.replays import views

urlpatterns = [path("matches/<int:match_id>/faults", views.faults)]
