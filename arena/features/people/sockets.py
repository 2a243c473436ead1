from django.urls import path

from arena.base.bus.feeds import Topic
from arena.base.web.viewers import feed
from arena.features.people.operations import find_party
from games.contract import Message


def _load(code: str) -> Message:
    party = find_party(code)
    people = [person.name for person in party.people.all()]
    return {"people": people, "match": party.match_id, "playing": party.playing}


urlpatterns = [path("ws/people/<slug:code>", feed(Topic.PARTY, _load))]
