"""The addresses at which people reach this arena."""

from ipaddress import ip_address

from arena import USUAL_PORT
from arena.base.adapters import live_addresses
from arena.base.addresses import Address
from arena.base.home import home

_only_on: list[str] = []


def listen_on(host: str) -> None:
    """Notes the server's `--host`. With one, the machine's other addresses do not reach the server."""
    _only_on[:] = [host] if host and not ip_address(host).is_unspecified else []


def lan_addresses() -> list[str]:
    """Those at which other machines can reach the server, the likeliest first."""
    return [ip for ip in live_addresses() if not _only_on or ip in _only_on]


def site_url(host: str, port: int, scheme: str = "http") -> str:
    return Address(scheme, host, port).url


def remember_local_url(url: str) -> None:
    (home() / "address").write_text(url)


def local_url() -> str:
    """Where the server on this data last listened."""
    path = home() / "address"
    return path.read_text() if path.exists() else site_url("localhost", USUAL_PORT)
