from django.urls import path

from arena.base.bus.feeds import Topic
from arena.base.web.viewers import feed
from arena.features.people.operations import find_party
from games.contract import Message
from games.registry import get_game


def _load(code: str) -> Message:
    party = find_party(code)
    people = [
        {"id": it.pk, "name": it.name, "seat": it.seat, "away": it.away, "came": it.seen_at is not None}
        for it in party.people.all()
    ]
    game = get_game(party.game).title
    return {"game": game, "people": people, "match": party.match_id, "playing": party.playing}


urlpatterns = [path("ws/people/<slug:code>", feed(Topic.PARTY, _load))]
