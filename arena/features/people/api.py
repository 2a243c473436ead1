from typing import Any

from ninja import Router

from arena.base.web.bodies import Body
from arena.base.web.request import Request
from arena.features.people import operations
from arena.features.people.models import Party
from games.contract import Message

router = Router(tags=["people"])


class Name(Body):
    name: str


class NewParty(Name):
    game: str
    bots: list[str] = []
    friends: int = 0
    settings: dict[str, Any] = {}


@router.post("/parties")
def open_party(request: Request, body: NewParty) -> Message:
    """Takes a seat against `bots`, and keeps seats for `friends`, who join by the `code`.

    Without friends the match starts at once. `ticket` stands in for a token in the `hello` of distributed play.
    """
    party = operations.open_party(request.actor, body.name, body.game, body.bots, body.friends, body.settings)
    return _record(request, party)


@router.get("/parties/{code}")
def get_party(request: Request, code: str) -> Message:
    return _record(request, operations.find_party(code))


@router.post("/parties/{code}/join")
def join(request: Request, code: str, body: Name) -> Message:
    return _record(request, operations.join(request.actor, code, body.name))


@router.post("/parties/{code}/leave")
def leave(request: Request, code: str) -> Message:
    return _record(request, operations.leave(request.actor, code))


@router.post("/parties/{code}/start")
def start(request: Request, code: str) -> Message:
    """For the host: a match among the bots and those who have come."""
    return _record(request, operations.start(request.actor, code))


@router.post("/parties/{code}/stop")
def stop(request: Request, code: str) -> Message:
    """For anyone who plays in it: voids the match."""
    return _record(request, operations.stop(request.actor, code))


def _record(request: Request, party: Party) -> Message:
    return {
        "code": party.code,
        "game": party.game,
        "settings": party.settings,
        "people": [person.name for person in party.people.all()],
        "seats_for_people": party.seats_for_people,
        "bots": party.bots,
        "match": party.match_id,
        "ticket": operations.ticket_for(party, operations.person_in(party, request.actor)) or None,
    }
