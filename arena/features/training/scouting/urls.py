from django.urls import path

from arena.features.training.scouting.views import scouting_page

urlpatterns = [path("bots/<int:bot_id>/scouting", scouting_page, name="scouting")]
