from django.urls import path

from arena.features.training.sparring import views

urlpatterns = [
    path("bots/<int:bot_id>/gauntlet", views.start_gauntlet, name="start-gauntlet"),
    path("gauntlets/<int:gauntlet_id>", views.gauntlet_page, name="gauntlet"),
    path("gauntlets/<int:gauntlet_id>/stop", views.stop_gauntlet, name="stop-gauntlet"),
]
