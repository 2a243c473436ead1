"""This machine's network adapters. They are read afresh each time, since laptops change networks."""

import platform
import re
import socket
from ipaddress import IPv4Address
from typing import NamedTuple

import psutil

# Adapters that lead to virtual machines, containers or a VPN, and so not to the room.
VIRTUAL_NAME = re.compile(
    r"^(vboxnet|vmnet|vmenet|vnic|virbr|bridge\d|br-|docker|podman|lx[cd]br|cni|veth|u?tun|tap|ppp|wg|zt|feth)"
    r"|virtualbox|vmware|vpn|tailscale|zerotier|wireguard|hamachi|\btap\b",
    re.IGNORECASE,
)
# Windows may call such an adapter just "Ethernet 2". These hardware addresses are VirtualBox's, VMware's,
# Hyper-V's, Parallels', and those of the TAP and Cisco VPN drivers.
VIRTUAL_HARDWARE = ("0a:00:27", "00:50:56:c0", "00:15:5d", "00:1c:42", "00:ff:", "00:05:9a")
WSL_NAT_ADVICE = (
    "Arena is inside WSL's own network, which other machines cannot reach. Run it in Windows itself, or set "
    "networkingMode=mirrored in .wslconfig. See /docs/deployment#wsl."
)


class Adapter(NamedTuple):
    ips: frozenset[str]
    virtual: bool


def adapters() -> dict[str, Adapter]:
    """By name, including those that are down."""
    found = {}
    for name, entries in psutil.net_if_addrs().items():
        ips = [
            it.address.partition("%")[0] for it in entries if it.family in (socket.AF_INET, socket.AF_INET6)
        ]
        hardware = [it.address.lower().replace("-", ":") for it in entries if it.family == psutil.AF_LINK]
        # A tunnel has no hardware address.
        real = hardware and not hardware[0].startswith(VIRTUAL_HARDWARE) and not VIRTUAL_NAME.search(name)
        found[name] = Adapter(frozenset(ips), virtual=not real)
    return found


def live_addresses() -> list[str]:
    """The IPv4 addresses of the adapters that are up, led by the one that the room is likeliest to reach."""
    down = {name for name, status in psutil.net_if_stats().items() if not status.isup}
    found, ranked = adapters(), []
    # No other machine reaches an alias on the loopback adapter, such as WSL's 10.255.255.254.
    unusable = down | {name for name, adapter in found.items() if "127.0.0.1" in adapter.ips}
    for name, adapter in found.items():
        # Linux lists a further address as "eth0:1".
        if name not in unusable and name.partition(":")[0] not in unusable:
            for ip in (IPv4Address(it) for it in adapter.ips if ":" not in it):
                if not ip.is_loopback and not ip.is_link_local:
                    # An address that ends in 1 is usually that of a network which this machine made itself.
                    ranked.append((adapter.virtual, ip.packed[3] == 1, not ip.is_private, ip))
    return list(dict.fromkeys(str(ip) for *_, ip in sorted(ranked)))


def is_behind_wsl_nat() -> bool:
    """In WSL 2's default mode there is only Hyper-V's adapter. In mirrored mode there are Windows' own."""
    live = set(live_addresses())
    return "wsl2" in platform.release().lower() and all(
        it.virtual for it in adapters().values() if it.ips & live
    )
