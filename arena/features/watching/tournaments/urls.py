from django.urls import path

from arena.features.watching.tournaments import views

urlpatterns = [
    path("tournaments", views.tournament_list),
    path("tournaments/<int:tournament_id>", views.tournament_page),
    path("tournaments/<int:tournament_id>/register/<int:bot_id>", views.register),
    path("tournaments/<int:tournament_id>/unregister/<int:bot_id>", views.unregister),
]
