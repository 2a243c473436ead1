"""The checks that come before routing, for requests and websockets alike: sender, Host, Origin and crowding."""

import socket
import time
from collections import Counter
from collections.abc import Awaitable, Callable
from functools import cache, lru_cache
from ipaddress import IPv4Network, IPv6Network, ip_address, ip_network
from typing import Any

from django.conf import settings
from django.http.request import split_domain_port

from arena.base import limits
from arena.base.addresses import own_addresses, plain_ip
from games.errors import Refusal

Scope = dict[str, Any]
Receive = Callable[[], Awaitable[Any]]
Send = Callable[[Any], Awaitable[None]]

# Only suffixes that nobody can register: under any other, an outside site could point a name at this machine.
LOCAL_SUFFIXES = ("", ".local", ".lan", ".home", ".home.arpa", ".internal", ".localdomain")


class Gate:
    def __init__(self, application: Callable[[Scope, Receive, Send], Awaitable[None]]) -> None:
        self._application = application
        self._sockets: Counter[str] = Counter()
        # Read now, so that a mistake in them stops the server from starting.
        _proxies()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        headers: dict[bytes, str] = {}
        for name, value in scope["headers"]:
            text = value.decode("latin-1")
            headers[name] = f"{headers[name]},{text}" if name in headers else text
        peer = _plain(scope["client"][0])
        # Daphne takes the root path from a header that anyone can send.
        scope = {**scope, **self._sender(scope, headers), "root_path": ""}
        host = headers.get(b"host", "").lower()
        if not _is_own_host(split_domain_port(host)[0]):
            why = "Unknown Host. To allow it, add it to ARENA_HOSTS."
            if b"x-forwarded-for" in headers and not is_trusted_proxy(peer):
                why += f" {untrusted_proxy(peer, host)}"
            await turn_away(scope, receive, send, 400, why)
        elif scope["type"] == "http":
            await self._application(scope, receive, send)
        elif b"origin" in headers and headers[b"origin"].lower() not in (f"http://{host}", f"https://{host}"):
            await turn_away(scope, receive, send)
        else:
            await self._admit_socket(scope, receive, send)

    def _sender(self, scope: Scope, headers: dict[bytes, str]) -> Scope:
        """The client and scheme: the peer's own, or what a chain of trusted proxies says."""
        ip, port = scope["client"]
        found: Scope = {}
        hops = headers.get(b"x-forwarded-for", "").split(",")
        sender = _plain(ip)
        if is_trusted_proxy(sender) and headers.get(b"x-forwarded-proto") == "https":
            found["scheme"] = "https" if scope["type"] == "http" else "wss"
        while hops and is_trusted_proxy(sender):
            sender = _plain(hops.pop().strip()) or sender
        return {**found, "client": (sender, port)}

    async def _admit_socket(self, scope: Scope, receive: Receive, send: Send) -> None:
        ip = scope["client"][0]
        if self._sockets[ip] >= limits.SOCKETS_PER_ADDRESS or self._sockets.total() >= limits.SOCKETS:
            await turn_away(scope, receive, send)
            return
        self._sockets[ip] += 1
        try:
            await self._application(scope, receive, send)
        finally:
            self._sockets[ip] -= 1
            if not self._sockets[ip]:
                del self._sockets[ip]


async def turn_away(scope: Scope, receive: Receive, send: Send, status: int = 403, reason: str = "") -> None:
    if scope["type"] == "websocket":
        await receive()
        await send({"type": "websocket.close"})
    else:
        headers = [(b"content-type", b"text/plain")]
        await send({"type": "http.response.start", "status": status, "headers": headers})
        await send({"type": "http.response.body", "body": reason.encode()})


def untrusted_proxy(ip: str, host: str) -> str:
    return (
        "This request came through a tunnel or proxy that the arena does not trust. If it is the organiser's, "
        f"they must restart the arena with ARENA_TRUSTED_PROXIES={ip} and ARENA_HOSTS={split_domain_port(host)[0]}, "
        "and have it send X-Forwarded-For, X-Forwarded-Proto and the visitor's Host."
    )


def is_trusted_proxy(ip: str) -> bool:
    return any(ip_address(ip) in network for network in _proxies())


@cache
def _proxies() -> list[IPv4Network | IPv6Network]:
    try:
        return [ip_network(proxy, strict=False) for proxy in settings.TRUSTED_PROXIES]
    except ValueError as error:
        raise Refusal(f"ARENA_TRUSTED_PROXIES takes addresses and networks: {error}.") from None


def _plain(ip: str) -> str:
    """The address in its one spelling, or nothing if it is no address."""
    try:
        return plain_ip(ip)
    except ValueError:
        return ""


def _is_own_host(host: str) -> bool:
    if ip := _plain(host.strip("[]")):
        if ip_address(ip).is_loopback or ip_address(ip).is_unspecified:
            return True
        host = ip
    return host in _own_hosts(int(time.monotonic()))


@lru_cache(maxsize=1)
def _own_hosts(second: int) -> frozenset[str]:
    """Looked up afresh each second, as DHCP or a VPN may change the addresses."""
    name = socket.gethostname().lower()
    names = [name, *(name.partition(".")[0] + suffix for suffix in LOCAL_SUFFIXES)]
    return frozenset(["localhost", *names, *own_addresses(), *settings.EXTRA_HOSTS])
