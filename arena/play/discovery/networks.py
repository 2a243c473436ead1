"""Which addresses a scan covers. No other address is ever scanned."""

import os
from collections.abc import Collection, Sequence
from ipaddress import IPv4Network, IPv6Network, ip_address, ip_network

from arena.base.addresses import CONVENTIONAL_PORT, Address
from arena.base.names import listed
from games.errors import Refusal

Network = IPv4Network | IPv6Network

LOOPBACK = IPv4Network("127.0.0.1/32")
LOOPBACK_PORTS = range(CONVENTIONAL_PORT, CONVENTIONAL_PORT + 10)
# Narrower than `is_private`, which also holds for link-local, benchmarking and other ranges.
LAN_RANGES = tuple(map(IPv4Network, ("10.0.0.0/8", "172.16.0.0/12", "192.168.0.0/16")))
MOST_ADDRESSES = 65_536


def networks_to_scan(own: Collection[str]) -> list[Network]:
    """Those named by ARENA_SCAN, or else loopback and the /24 around each of the machine's LAN addresses."""
    named = os.environ.get("ARENA_SCAN", "").replace(",", " ").replace(";", " ").split()
    if not named:
        lans = [ip for ip in own if any(ip_address(ip) in lan for lan in LAN_RANGES)]
        return [LOOPBACK, *sorted({IPv4Network(f"{ip}/24", strict=False) for ip in lans})]
    if [word.lower() for word in named] == ["off"]:
        return []
    networks = list(dict.fromkeys(map(_read_network, named)))
    if sum(network.num_addresses for network in networks) > MOST_ADDRESSES:
        raise Refusal(f"ARENA_SCAN names more than {MOST_ADDRESSES:,} addresses. Name smaller networks.")
    return networks


def addresses_in(networks: Collection[Network], more_ports: Sequence[int] = ()) -> list[Address]:
    """127.0.0.1 comes first, so that a bot on this machine is stored under an address that never changes."""
    ips = dict.fromkeys(ip for network in networks for ip in network.hosts())
    return [
        Address("http", str(ip), port)
        for ip in sorted(ips, key=lambda ip: ip not in LOOPBACK)
        for port in dict.fromkeys([*(LOOPBACK_PORTS if ip in LOOPBACK else [CONVENTIONAL_PORT]), *more_ports])
    ]


def describe(network: Network, more_ports: Sequence[int] = ()) -> str:
    name = network.network_address if network.num_addresses == 1 else network
    several = f"ports {LOOPBACK_PORTS[0]} to {LOOPBACK_PORTS[-1]}"
    more = f", and also {listed([str(port) for port in more_ports])}" if more_ports else ""
    if network == LOOPBACK:
        return f"{name}, {several}{more}"
    also = f" ({several} on 127.0.0.1)" if LOOPBACK.network_address in network else ""
    return f"{name}, port {CONVENTIONAL_PORT}{also}{more}"


def _read_network(typed: str) -> Network:
    try:
        return ip_network(typed, strict=False)
    except ValueError:
        raise Refusal(
            f"ARENA_SCAN holds {typed[:60]!r}, which is no network. Write it like 192.168.1.0/24, or off."
        ) from None
