from django.urls import path

from arena.scouting.views import scouting_page

urlpatterns = [path("bots/<int:bot_id>/scouting", scouting_page, name="scouting")]
