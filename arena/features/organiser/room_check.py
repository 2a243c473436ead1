"""Finds out whether a phone and the arena reach each other, and whether the address has changed since."""

import socket
from datetime import datetime

from django.conf import settings
from django.utils.crypto import constant_time_compare, salted_hmac

from arena.base import limits
from arena.base.adapters import WSL_NAT_ADVICE, is_behind_wsl_nat
from arena.base.addresses import own_addresses
from arena.base.bus import feeds
from arena.base.bus.feeds import Topic
from arena.base.database import exclusive
from arena.base.errors import Conflict, NotFound
from arena.base.records import Record
from arena.base.web.request import Request
from arena.core.events.address import advertised_host, host_choices, is_local, public_url, requested_host
from arena.core.events.models import Room, RoomCheck

# Near the bots' port, to meet the same firewall rules, but not one where a bot in a match would be disturbed.
PROBED_PORT = 6099
SECONDS_TO_ANSWER = 3
CHECKS_KEPT = 12


class PhoneCheckRecord(Record):
    ip: str
    host: str
    socket_works: bool
    reached_back: bool
    checked_at: datetime


class RoomChecks(Record):
    link: str
    hosts: list[str]
    warning: str
    checks: list[PhoneCheckRecord]


def report(request: Request) -> RoomChecks:
    link, checks = f"{public_url(request)}/room/{check_code()}", list(map(PhoneCheckRecord, latest_checks()))
    return RoomChecks(link=link, hosts=host_choices(), warning=_address_warning(request), checks=checks)


def check_code() -> str:
    """Only someone who was shown this code can make the arena connect to their address."""
    return salted_hmac("room check", "", algorithm="sha256").hexdigest()[:6]


def require_code(code: str) -> None:
    if not constant_time_compare(code.strip().lower(), check_code()):
        raise NotFound("This is not the room's check link. Scan the code on the organiser's screen.")


def check_from(request: Request, code: str, *, socket_works: bool) -> PhoneCheckRecord:
    """Tries to connect to the caller's own address, and stores the result."""
    limits.ROOM_CHECKS.spend(request.actor)
    require_code(code)
    if (ip := request.actor.ip) in own_addresses():
        raise Conflict("This is the arena's own machine. Open the link on a phone on the room's Wi-Fi.")
    found = {"host": requested_host(request), "socket_works": socket_works, "reached_back": _answers(ip)}
    with exclusive():
        check, _ = RoomCheck.objects.update_or_create(ip=ip, defaults=found)
        RoomCheck.objects.exclude(pk__in=[it.pk for it in latest_checks()]).delete()
    feeds.changed(Topic.ROOM)
    return PhoneCheckRecord(check)


def latest_checks() -> list[RoomCheck]:
    return list(RoomCheck.objects.order_by("-checked_at")[:CHECKS_KEPT])


def _address_warning(request: Request) -> str:
    """What is wrong with the advertised address, or nothing."""
    if is_behind_wsl_nat() and not settings.EXTRA_HOSTS:
        return WSL_NAT_ADVICE
    host, choices = advertised_host(request), host_choices()
    if is_local(host):
        return "This machine is on no network, so nobody else can reach it. Join the room's Wi-Fi."
    last_checked = [check.host for check in latest_checks()[:1]]
    for earlier in filter(None, [Room.get().advertised_host, *last_checked]):
        if earlier not in (host, *choices):
            return (
                f"The address has changed: this machine is no longer {earlier}. The QR codes now show {host}, "
                "and bots that connect out need that address too."
            )
    return ""


def _answers(ip: str) -> bool:
    try:
        socket.create_connection((ip, PROBED_PORT), SECONDS_TO_ANSWER).close()
    except ConnectionRefusedError:
        # Nothing listens on a phone, but its refusal has made the round trip.
        return True
    except OSError:
        return False
    return True
