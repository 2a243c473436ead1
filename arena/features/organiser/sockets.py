import zlib

from django.urls import path

from arena.base.bus.feeds import Topic
from arena.base.web.addresses import lan_addresses
from arena.base.web.viewers import feed
from arena.core.events.models import Room
from arena.core.events.records import room_record
from arena.features.organiser.room_check import latest_checks
from games.contract import Message


def _load() -> Message:
    """`network` is a checksum of the machine's addresses and the checks: pages see a change, but not the addresses."""
    network = lan_addresses(), [check.checked_at for check in latest_checks()]
    return room_record(Room.get()) | {"network": zlib.crc32(repr(network).encode())}


urlpatterns = [path("ws/room", feed(Topic.ROOM, _load))]
