"""Events and the room as the API shows them."""

from arena.core.events.models import Event, Room, RoomCheck
from games.contract import Message


def event_record(event: Event) -> Message:
    return {
        "id": event.pk,
        "name": event.name,
        "game": event.game,
        "settings": event.settings,
        "ends_at": event.ends_at and event.ends_at.isoformat(),
        "needs_approval": event.needs_approval,
        "entries_per_owner": event.entries_per_owner,
        "scouting_open": event.scouting_open,
        "frozen": event.frozen_at is not None,
        "is_demo": event.is_demo,
    }


def room_record(room: Room) -> Message:
    return {
        "event": room.event and event_record(room.event),
        "registration_open": room.registration_open,
        "guest_play": room.guest_play,
        "advertised_host": room.advertised_host,
    }


def check_record(check: RoomCheck) -> Message:
    return {
        "ip": check.ip,
        "host": check.host,
        "socket_works": check.socket_works,
        "reached_back": check.reached_back,
        "checked_at": check.checked_at.isoformat(),
    }
