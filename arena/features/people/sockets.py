from django.urls import path

from arena.base.bus.feeds import Topic
from arena.base.web.viewers import feed
from arena.features.people.operations import find_party
from games.contract import Message


def _load(code: str) -> Message:
    party = find_party(code)
    return {"people": [person.name for person in party.people.all()], "match": party.match_id}


urlpatterns = [path("ws/people/<slug:code>", feed(Topic.PARTY, _load))]
