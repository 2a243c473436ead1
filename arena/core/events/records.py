"""Events and the room as the API shows them."""

from datetime import datetime

from arena.base.records import OPTIONAL, Record
from arena.core.events.models import Event, Room, RoomCheck
from games.settings import Settings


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


class PhoneCheckRecord(Record):
    ip: str
    host: str
    socket_works: bool
    reached_back: bool
    checked_at: datetime


def event_record(event: Event) -> EventRecord:
    ends_at = event.ends_at and event.ends_at.isoformat()
    return EventRecord(event, ends_at=ends_at, frozen=event.frozen_at is not None)


def room_record(room: Room, **given: str) -> RoomRecord:
    return RoomRecord(room, event=room.event and event_record(room.event), **given)


def check_record(check: RoomCheck) -> PhoneCheckRecord:
    return PhoneCheckRecord(check, checked_at=check.checked_at.isoformat())
