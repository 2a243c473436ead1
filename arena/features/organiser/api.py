from datetime import datetime
from typing import Any, Literal

from django.http import HttpResponse
from ninja import Query, Router

from arena.base.records import OPTIONAL, Record
from arena.base.web.bodies import Body
from arena.base.web.paging import Paging, one_page
from arena.base.web.repeats import once_per_key
from arena.base.web.request import Request
from arena.core.bots.models import Bot
from arena.core.bots.records import BotRecord
from arena.core.events.address import public_url
from arena.core.events.models import Event, Room, find_event
from arena.features.organiser import demo, freezing, moderation, operations, room_check
from arena.features.organiser.room_check import PhoneCheckRecord, RoomChecks
from games.settings import Settings

router = Router(tags=["events"])


class EventChanges(Body):
    """Only the keys that are sent count."""

    name: str | None = None
    game: str = ""
    settings: dict[str, Any] = {}
    preset: Literal["", "language-models"] = ""
    minutes: float | None = None
    needs_approval: bool = False
    entries_per_owner: int | None = None
    scouting_open: bool = False


class NewEvent(EventChanges):
    game: str
    bring_along: bool = False


class RoomChanges(Body):
    event: int | None = None
    registration_open: bool = True
    guest_play: bool = True
    advertised_host: str | None = None


class Moderation(Body):
    name: str | None = None
    approved: bool | None = None
    hidden: bool | None = None
    banned: bool | None = None


class Approval(Body):
    bots: list[int] | None = None


class PhoneCheck(Body):
    code: str
    socket_works: bool


class EventRecord(Record):
    id: int
    name: str
    game: str
    settings: Settings
    ends_at: datetime | None
    countdown_plan: str
    needs_approval: bool
    entries_per_owner: int | None
    scouting_open: bool
    frozen: bool
    is_demo: bool


class RoomRecord(Record):
    event: EventRecord | None
    registration_open: bool
    guest_play: bool
    advertised_host: str
    url: str = OPTIONAL


class ModeratedBot(BotRecord):
    event: int | None
    approved: bool
    hidden: bool
    banned: bool
    retired: bool


class Approved(Record):
    approved: int


class Voided(Record):
    voided: int


@router.get("/room")
def get_room(request: Request) -> RoomRecord:
    """The current event, the switches, and the `url` that the room is told to use."""
    room = Room.get()
    return RoomRecord(room, event=room.event and EventRecord(room.event), url=public_url(request))


@router.patch("/room")
def set_room(request: Request, body: RoomChanges) -> RoomRecord:
    """An `event` of null closes the current one. An `advertised_host` of null leaves the choice to the arena."""
    operations.set_room(request.actor, body.model_dump(exclude_unset=True))
    return get_room(request)


@router.get("/room/checks")
def get_checks(request: Request) -> RoomChecks:
    """For the organiser: the link to open on a phone, what phones found, and the addresses to choose from."""
    request.actor.require_organiser("check the room")
    return room_check.report(request)


@router.post("/room/checks")
def check_room(request: Request, body: PhoneCheck) -> PhoneCheckRecord:
    """Has the arena try to reach the caller's own address. `code` ends the organiser's check link."""
    return room_check.check_from(request, body.code, socket_works=body.socket_works)


@router.get("/events")
def list_events(request: Request, response: HttpResponse, paging: Query[Paging]) -> list[EventRecord]:
    """Newest first."""
    events = Event.objects.filter(is_demo=False).order_by("-pk")
    return [EventRecord(event) for event in one_page(request, response, events, paging)]


@router.post("/events")
@once_per_key
def open_event(request: Request, body: NewEvent) -> EventRecord:
    """It becomes the current event. `minutes` sets the countdown; `bring_along` keeps the present roster."""
    details = body.model_dump(exclude_unset=True)
    return EventRecord(operations.open_event(request.actor, details, bring_along=body.bring_along))


@router.post("/events/demo")
def start_demo(request: Request) -> EventRecord:
    """Watch it at /projector?event=ID."""
    return EventRecord(demo.start_demo(request.actor))


@router.get("/events/{int:event_id}")
def get_event(request: Request, event_id: int) -> EventRecord:
    return EventRecord(find_event(event_id))


@router.patch("/events/{int:event_id}")
def edit_event(request: Request, event_id: int, body: EventChanges) -> EventRecord:
    """`minutes` restarts the countdown, and null removes it with its plan. `game` is fixed once it has been played."""
    return EventRecord(operations.edit_event(request.actor, event_id, body.model_dump(exclude_unset=True)))


@router.delete("/events/{int:event_id}", response={204: None})
def delete_event(request: Request, event_id: int) -> None:
    """Only one without bots, matches or tournaments."""
    operations.delete_event(request.actor, event_id)


@router.post("/events/{int:event_id}/freeze")
def freeze(request: Request, event_id: int) -> EventRecord:
    """Hides every tournament match of the event that ends from now on, until the reveal."""
    return EventRecord(freezing.freeze(request.actor, event_id))


@router.post("/events/{int:event_id}/reveal")
def reveal(request: Request, event_id: int) -> EventRecord:
    return EventRecord(freezing.reveal(request.actor, event_id))


@router.get("/moderation/bots", tags=["moderation"])
def list_all_bots(
    request: Request, response: HttpResponse, paging: Query[Paging], awaiting: bool = False
) -> list[ModeratedBot]:
    """For the organiser: every bot, on the roster or not, or only those `awaiting` approval."""
    request.actor.require_organiser("list all bots")
    bots = moderation.awaiting_approval() if awaiting else Bot.objects.all()
    page = one_page(request, response, bots.order_by("pk"), paging)
    return [ModeratedBot(bot, request.actor, event=bot.event_id) for bot in page]


@router.post("/moderation/approve-all", tags=["moderation"])
def approve_all(request: Request, body: Approval | None = None) -> Approved:
    """All that await approval, or only those among `bots`."""
    return Approved(approved=moderation.approve_all(request.actor, body.bots if body else None))


@router.post("/bots/{int:bot_id}/moderation", tags=["moderation"])
def moderate(request: Request, bot_id: int, body: Moderation) -> ModeratedBot:
    """Approves, renames, hides or bans a bot, or undoes that."""
    bot = moderation.moderate(request.actor, bot_id, **body.model_dump(exclude_none=True))
    return ModeratedBot(bot, request.actor, event=bot.event_id)


@router.post("/matches/{int:match_id}/void", tags=["moderation"])
def void_match(request: Request, match_id: int) -> Voided:
    """A tournament's match is played again, with whatever depended on it."""
    return Voided(voided=moderation.void_match(request.actor, match_id))
