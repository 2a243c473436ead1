"""The address that the room is told to use, in QR codes, kits and on the projector."""

import socket
from ipaddress import ip_address
from urllib.parse import urlsplit

from django.conf import settings
from django.http import HttpRequest

from arena.base.web.addresses import lan_addresses, site_url
from arena.core.events.models import Room
from games.errors import Refusal


def public_url(request: HttpRequest) -> str:
    """The site's root without a last slash, on the port by which this request came."""
    secure = request.is_secure()
    port = urlsplit(f"//{request.get_host()}").port or (443 if secure else 80)
    return site_url(advertised_host(request), port, "https" if secure else "http")


def advertised_host(request: HttpRequest) -> str:
    """The organiser's choice if it still works; else this request's host, unless only this machine can use that."""
    picked = Room.get().advertised_host
    if picked and picked in host_choices():
        return picked
    used = requested_host(request)
    return next(iter(lan_addresses()), used) if is_local(used) else used


def requested_host(request: HttpRequest) -> str:
    return urlsplit(f"//{request.get_host()}").hostname or "localhost"


def host_choices() -> list[str]:
    """The hosts at which the site answers. The one that the room is most likely to reach comes first."""
    own_name = f"{socket.gethostname().lower().partition('.')[0]}.local"
    return list(dict.fromkeys([*lan_addresses(), *settings.EXTRA_HOSTS, own_name]))


def read_host(typed: str | None) -> str:
    """One of the choices, which may be pasted as a URL. Nothing leaves the choice to the arena."""
    text = (typed or "").strip().lower()
    host = text.rpartition("//")[2].partition("/")[0].partition(":")[0]
    if text and host not in host_choices():
        raise Refusal(
            f"This machine does not answer at {text[:60]!r}. Choose from: {', '.join(host_choices())}. "
            "To use another name, add it to ARENA_HOSTS."
        )
    return host


def is_local(host: str) -> bool:
    """Whether it is an address, such as localhost, that works only on this machine."""
    try:
        return ip_address(host).is_loopback or ip_address(host).is_unspecified
    except ValueError:
        return host == "localhost"
