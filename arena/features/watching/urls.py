from django.urls import path

from arena.base.web.request import page_at
from arena.features.watching.pages import front, matches
from arena.features.watching.projector import views as projector
from arena.features.watching.tournaments import views as tournaments

urlpatterns = [
    page_at("", front.front, name="front"),
    page_at("front/roster", front.roster, name="roster"),
    page_at("matches", matches.matches, name="matches"),
    page_at("matches/<int:match_id>", matches.match, name="match"),
    page_at("matches/<int:match_id>/faults", matches.faults, name="match-faults"),
    page_at("projector", projector.projector, name="projector"),
    path("projector/remote", projector.remote, name="remote"),
    page_at("tournaments", tournaments.tournament_list, name="tournaments"),
    page_at("tournaments/<int:tournament_id>", tournaments.tournament_page, name="tournament"),
]
