from django.urls import path

from arena.features.watching.pages import front, matches
from arena.features.watching.projector.views import projector
from arena.features.watching.tournaments import views as tournaments

urlpatterns = [
    path("", front.front),
    path("front/roster", front.roster),
    path("matches", matches.matches),
    path("matches/<int:match_id>", matches.match),
    path("matches/<int:match_id>/faults", matches.faults),
    path("projector", projector),
    path("tournaments", tournaments.tournament_list),
    path("tournaments/<int:tournament_id>", tournaments.tournament_page),
    path("tournaments/<int:tournament_id>/register/<int:bot_id>", tournaments.register),
    path("tournaments/<int:tournament_id>/unregister/<int:bot_id>", tournaments.unregister),
]
