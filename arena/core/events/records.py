"""Events and the room as the API shows them."""

from datetime import datetime

from arena.base.records import OPTIONAL, Record
from arena.core.events.models import Room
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


def room_record(room: Room, **given: str) -> RoomRecord:
    return RoomRecord(room, event=room.event and EventRecord(room.event), **given)
