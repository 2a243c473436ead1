"""Where a visitor may point the arena: at the address they browse from, and nowhere else.

The arena calls whatever URL a bot has, and shows the replies to its owner. So a visitor's bot is pinned to the
address of their own connection. No host name, later DNS answer or reply of the bot's can change what is called.
"""

from dataclasses import dataclass, replace
from ipaddress import ip_address
from urllib.parse import urlsplit

from arena.base.actors import Actor
from arena.base.addresses import CONVENTIONAL_PORT, Address, own_addresses, parse_address, plain_ip, resolve
from arena.base.errors import Forbidden
from arena.base.web.addresses import local_url


@dataclass(frozen=True)
class Place:
    address: Address
    key: str
    pinned_ip: str
    """Empty for the organiser, whose bots may be anywhere."""


def read_place(actor: Actor, typed: str) -> Place:
    """May resolve a host name, so call it outside a transaction."""
    address = parse_address(typed)
    if actor.is_organiser:
        return Place(address, resolve(address).key, "")
    ip = callable_ip(actor)
    if not ip:
        raise Forbidden(
            f"You browse from {actor.ip}, a loopback or link-local address, which the arena calls only for the "
            "organiser. Let your bot connect out, or open the arena at its network address."
        )
    if ip not in resolve(address).ips:
        raise Forbidden(
            f"{address.host} is not your address. You browse from {ip}, so use {suggested_url(actor)}. "
            "For a bot on another machine, open this page there, or let the bot connect out."
        )
    if ip in own_addresses() and address.port == (urlsplit(local_url()).port or 80):
        raise Forbidden(f"Port {address.port} there is the arena itself. Give your bot's own port.")
    # The key comes from the visitor's own address, since the host name may also resolve to other machines.
    return Place(address, resolve(replace(address, host=ip)).key, ip)


def callable_ip(actor: Actor) -> str:
    """The visitor's address, or nothing if the arena would not call it for them."""
    try:
        ip = ip_address(plain_ip(actor.ip))
    except ValueError:
        return ""
    barred = ip.is_loopback or ip.is_link_local or ip.is_unspecified or ip.is_multicast
    return "" if barred and not actor.is_organiser else str(ip)


def suggested_url(actor: Actor, present: str = "") -> str:
    """At the visitor's address, with the port and path of the bot's `present` URL if it has one."""
    if present and actor.is_organiser:
        return present
    ip = callable_ip(actor)
    return ip and replace(parse_address(present or f"localhost:{CONVENTIONAL_PORT}"), host=ip).url
