"""The addresses at which people reach this arena."""

from ipaddress import ip_address

from arena import USUAL_PORT
from arena.base.addresses import bracketed, own_addresses
from arena.base.home import home

_only_on: list[str] = []


def listen_on(host: str) -> None:
    """Notes the server's `--host`. With one, the machine's other addresses do not reach the server."""
    _only_on[:] = [host] if host and not ip_address(host).is_unspecified else []


def lan_addresses() -> list[str]:
    """The likeliest first: home and office Wi-Fi is mostly 192.168, while Docker and VPNs favour 172 and 10."""
    found = [ip for ip in map(ip_address, _only_on or own_addresses()) if ip.version == 4]
    usable = [ip for ip in found if not ip.is_loopback and not ip.is_link_local]
    likelihood = {"192": 0, "10": 1, "172": 2}
    return sorted(map(str, usable), key=lambda ip: (likelihood.get(ip.partition(".")[0], 3), ip))


def site_url(host: str, port: int, scheme: str = "http") -> str:
    usual = {"http": 80, "https": 443}[scheme]
    return f"{scheme}://{bracketed(host)}" + ("" if port == usual else f":{port}")


def remember_local_url(url: str) -> None:
    (home() / "address").write_text(url)


def local_url() -> str:
    """Where the server on this data last listened."""
    path = home() / "address"
    return path.read_text() if path.exists() else site_url("localhost", USUAL_PORT)
