from django.urls import path

from arena.base.web.request import page_at
from arena.features.watching.pages import front, matches
from arena.features.watching.projector import views as projector
from arena.features.watching.tournaments import views as tournaments

urlpatterns = [
    page_at("", front.front),
    page_at("front/roster", front.roster),
    page_at("matches", matches.matches),
    page_at("matches/<int:match_id>", matches.match),
    page_at("matches/<int:match_id>/faults", matches.faults),
    page_at("projector", projector.projector),
    path("projector/remote", projector.remote),
    page_at("tournaments", tournaments.tournament_list),
    page_at("tournaments/<int:tournament_id>", tournaments.tournament_page),
    path("tournaments/<int:tournament_id>/register/<int:bot_id>", tournaments.register),
    path("tournaments/<int:tournament_id>/unregister/<int:bot_id>", tournaments.unregister),
]
