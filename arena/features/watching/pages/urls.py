from django.urls import path

from arena.features.watching.pages import views

urlpatterns = [
    path("", views.front),
    path("front/roster", views.roster),
    path("matches", views.matches),
    path("matches/<int:match_id>", views.match),
]
