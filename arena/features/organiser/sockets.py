from django.urls import path
from django.utils.crypto import salted_hmac

from arena.base.bus.feeds import Topic
from arena.base.web.addresses import lan_addresses
from arena.base.web.viewers import feed
from arena.core.events.models import Room, Student
from arena.features.organiser.api import EventRecord, RoomRecord
from arena.features.organiser.room_check import latest_checks
from games.contract import Message


def _load() -> Message:
    """With keyed hashes of what only some may see, so that their pages learn of a change."""
    room = Room.get()
    private = {
        "network": (lan_addresses(), [check.checked_at for check in latest_checks()]),
        "door": room.door_code,
        "class": (room.class_only, list(Student.objects.values_list())),
    }
    hashes = {key: salted_hmac(key, repr(it), algorithm="sha256").hexdigest() for key, it in private.items()}
    return RoomRecord(room, event=room.event and EventRecord(room.event), **hashes)


urlpatterns = [
    path("ws/room", feed(Topic.ROOM, _load)),
    path("ws/announcement", feed(Topic.ANNOUNCEMENT, lambda: {"text": Room.get().announcement})),
]
