from typing import Any

from ninja import Router

from arena.base.records import Record
from arena.base.web.bodies import Body
from arena.base.web.request import Request
from arena.features.people import operations
from arena.features.people.models import Party
from games.settings import Settings

router = Router(tags=["people"])


class Name(Body):
    name: str


class NewParty(Name):
    game: str
    bots: list[str] = []
    friends: int = 0
    settings: dict[str, Any] = {}


class Seats(Body):
    seats: list[int]


class PartyRecord(Record):
    code: str
    game: str
    settings: Settings
    people: list[str]
    seats_for_people: int
    bots: list[str]
    match: int | None
    ticket: str | None


@router.post("/parties")
def open_party(request: Request, body: NewParty) -> PartyRecord:
    """Takes a seat against `bots`, and keeps seats for `friends`, who join by the `code`.

    Without friends the match starts at once. `ticket` stands in for a token in the `hello` of distributed play.
    """
    party = operations.open_party(request.actor, body.name, body.game, body.bots, body.friends, body.settings)
    return _record(request, party)


@router.get("/parties/{code}")
def get_party(request: Request, code: str) -> PartyRecord:
    return _record(request, operations.find_party(code))


@router.post("/parties/{code}/join")
def join_party(request: Request, code: str, body: Name) -> PartyRecord:
    return _record(request, operations.join(request.actor, code, body.name))


@router.post("/parties/{code}/heartbeat", response={204: None})
def heartbeat(request: Request, code: str) -> None:
    """Says that you are at the table. After ten seconds without one, the others are told that you are away."""
    operations.heartbeat(request.actor, code)


@router.post("/parties/{code}/leave")
def leave_party(request: Request, code: str) -> PartyRecord:
    return _record(request, operations.leave(request.actor, code))


@router.post("/parties/{code}/start")
def start_party(request: Request, code: str) -> PartyRecord:
    """For the host: a match among the bots and those who have come."""
    return _record(request, operations.start(request.actor, code))


@router.post("/parties/{code}/without")
def start_party_without(request: Request, code: str, body: Seats) -> PartyRecord:
    """For the host, before the first round: frees the seats of people who have not come, and starts with the rest."""
    return _record(request, operations.go_on_without(request.actor, code, body.seats))


@router.post("/parties/{code}/stop")
def stop_party(request: Request, code: str) -> PartyRecord:
    """For anyone who plays in it: voids the match."""
    return _record(request, operations.stop(request.actor, code))


def _record(request: Request, party: Party) -> PartyRecord:
    you, people = operations.person_in(party, request.actor), [it.name for it in party.people.all()]
    return PartyRecord(party, people=people, match=party.match_id, ticket=you and you.ticket)
