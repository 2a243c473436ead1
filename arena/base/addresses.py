"""Where a bot listens: its URL as people type it, and when two URLs are one bot."""

import ipaddress
import re
import socket
import threading
from concurrent.futures import Future, wait
from dataclasses import dataclass
from urllib.parse import quote, urlsplit

from arena.base.adapters import adapters
from games.errors import Refusal

CONVENTIONAL_PORT = 6001
LONGEST_URL = 400
SECONDS_FOR_A_LOOK_UP = 3
DEFAULT_PORTS = {"http": 80, "https": 443}
EXAMPLE = f"http://192.168.1.20:{CONVENTIONAL_PORT}"
THIS_MACHINE = "this-machine"
LOOPBACK = frozenset({"127.0.0.1", "::1"})

_PASTED_ENDPOINT = re.compile(r"(/(move|start|ping))+$", re.IGNORECASE)
_HOST_NAME = re.compile(r"([a-z0-9_-]{1,63}\.)*[a-z0-9_-]{1,63}\.?")
# Resolvers read names such as 0x7f.1 and 2130706433 as addresses, each in a way of its own.
_NUMERIC_NAME = re.compile(r"(.*\.)?(\d+|0x[0-9a-f]*)\.?")
_PATH_CHARACTERS = "/%:@!$&'()*+,;="
_look_ups: dict[str, Future[tuple[str, ...]]] = {}


@dataclass(frozen=True)
class Address:
    scheme: str
    host: str
    """In lower case, and without an IPv6 address's brackets."""
    port: int
    path: str = ""
    """The prefix of every call: empty, or with a leading slash and no trailing one."""
    query: str = ""
    dialect: str = ""

    @property
    def url(self) -> str:
        return self.url_of("")

    def url_of(self, endpoint: str) -> str:
        port = "" if self.port == DEFAULT_PORTS[self.scheme] else f":{self.port}"
        query = f"?{self.query}" if self.query else ""
        return f"{self.scheme}://{bracketed(self.host)}{port}{self.path}{endpoint}{query}"


@dataclass(frozen=True)
class Resolved:
    ips: tuple[str, ...]
    """IPv4 first. Empty for a name that does not resolve."""
    key: str
    """Equal for two URLs of one bot."""


def parse_address(typed: str) -> Address:
    text = typed.strip().strip("<>\"'").strip()
    try:
        return _parse(text)
    except ValueError as error:
        raise Refusal(f"{text[:60]!r} is not a bot's address: {error}. Write it like {EXAMPLE}.") from None


def resolve(address: Address, own: frozenset[str] | None = None) -> Resolved:
    """Blocks while a name is looked up, so keep it off the loop and out of transactions.

    `own` saves reading `own_addresses` for each of many.
    """
    found = look_up(address.host)
    ips = found.result() if wait([found], SECONDS_FOR_A_LOOK_UP).done else ()
    if (own or own_addresses()).isdisjoint(ips):
        program = f"{bracketed(ips[0]) if ips else address.host.rstrip('.')}:{address.port}"
    else:
        server = f"{THIS_MACHINE}:{address.port}"
        program = bound_to(server, ips[0]) if ips[0] in _loopback_aliases() else server
    return Resolved(ips, program + address.path)


def look_up(host: str) -> Future[tuple[str, ...]]:
    """A host's IP addresses. A look-up cannot be cancelled, so each name gets a thread that nobody has to wait for."""
    found: Future[tuple[str, ...]] = Future()
    try:
        local = f".{host.rstrip('.')}".endswith(".localhost")
        found.set_result(("127.0.0.1", "::1") if local else (plain_ip(host),))
    except ValueError:
        if (under_way := _look_ups.setdefault(host, found)) is not found:
            return under_way
        threading.Thread(target=_ask_the_system, args=(host, found), daemon=True).start()
    return found


def bound_to(server: str, ip: str) -> str:
    """The key of a program that has a port at just one of this machine's addresses."""
    return f"{server}/@{ip}"


def server_of(key: str) -> str:
    """A key without its path. Bots that share it may be one process."""
    return key.partition("/")[0]


def program_of(key: str) -> str:
    """As `server_of`, but it tells apart those that are `bound_to` different addresses."""
    return "/".join(key.split("/")[: 2 if key.startswith(bound_to(server_of(key), "")) else 1])


def own_addresses() -> frozenset[str]:
    """This machine's IP addresses, with 127.0.0.1 and ::1. Read afresh, since laptops change networks."""
    return LOOPBACK.union(*(adapter.ips for adapter in adapters().values()))


def plain_ip(text: str) -> str:
    """An IP address in its one spelling, so ::ffff:10.0.0.1 is 10.0.0.1. Raises `ValueError`."""
    ip = ipaddress.ip_address(text.partition("%")[0])
    return str(getattr(ip, "ipv4_mapped", None) or ip)


def bracketed(host: str) -> str:
    return f"[{host}]" if ":" in host else host


def clean_path(path: str) -> str:
    """A path prefix as `Address.path` holds it. Raises `ValueError`."""
    steps = [step for step in quote(path, _PATH_CHARACTERS).split("/") if step]
    if any(step.lower().replace("%2e", ".") in (".", "..") for step in steps):
        raise ValueError("its path has a . or .. in it")
    return "".join(f"/{step}" for step in steps)


def _loopback_aliases() -> set[str]:
    """Further addresses on the loopback adapter. People add them to run several bots on one port number."""
    return {ip for ips, _ in adapters().values() if ips & LOOPBACK for ip in ips - LOOPBACK}


def _parse(text: str) -> Address:
    if not text:
        raise ValueError("it is empty")
    if len(text) > LONGEST_URL:
        raise ValueError(f"it is longer than {LONGEST_URL} characters")
    if not text.isprintable() or "\\" in text:
        raise ValueError("it has a backslash or an invisible character in it")
    if re.fullmatch(r"house:[a-z][\w-]*", text, re.IGNORECASE):
        raise ValueError("a house bot has none, until `arena bot GAME NAME` serves it")
    scheme, rest = _split_scheme(text)
    try:
        parts = urlsplit(f"//{rest}")
    except ValueError:
        raise ValueError("its host is neither a name nor an IP address") from None
    if "@" in parts.netloc:
        raise ValueError("it has a user name or password in it, which the arena does not send")
    host, port = _split_port(parts.netloc.strip())
    address = Address(
        scheme,
        _clean_host(host),
        port or DEFAULT_PORTS[scheme],
        _PASTED_ENDPOINT.sub("", clean_path(parts.path.strip())),
        quote(parts.query.strip(), _PATH_CHARACTERS + "?"),
        parts.fragment.strip().lower(),
    )
    if len(address.url) > LONGEST_URL:
        raise ValueError(f"it is longer than {LONGEST_URL} characters")
    return address


def _split_scheme(text: str) -> tuple[str, str]:
    found = re.match(r"(https?)(?::/+|//)|([a-z][a-z0-9+.-]*):/+", text, re.IGNORECASE | re.ASCII)
    if not found:
        return "http", text.removeprefix("//")
    if found[2]:
        raise ValueError(f"the arena calls bots by http or https, not by {found[2].lower()[:20]}")
    return found[1].lower(), text[found.end() :]


def _split_port(authority: str) -> tuple[str, int | None]:
    if authority.count(":") > 1 and not authority.startswith("["):
        raise ValueError(f"an IPv6 address goes in brackets, as in [::1]:{CONVENTIONAL_PORT}")
    host, colon, port = authority.rpartition(":")
    if not colon or authority.endswith("]"):
        return authority, None
    port = port.strip()
    if not (port.isascii() and port.isdecimal() and 1 <= int(port) <= 65535):
        raise ValueError("its port is not a number from 1 to 65535")
    return host.strip(), int(port)


def _clean_host(host: str) -> str:
    if not host:
        raise ValueError("it names no host")
    if host.startswith("[") and "%" in host:
        raise ValueError("a link-local address with a zone means something on one machine only")
    try:
        name = host[1:-1] if host[0] + host[-1] == "[]" else host.encode("idna").decode().lower()
        if _HOST_NAME.fullmatch(name) and not _NUMERIC_NAME.fullmatch(name):
            return name
        ip = plain_ip(name)
    except ValueError:
        raise ValueError("its host is neither a name nor an IP address") from None
    # Servers print these as the address they listen on, and people paste them.
    return {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(ip, ip)


def _ask_the_system(host: str, found: Future[tuple[str, ...]]) -> None:
    try:
        ips = {
            plain_ip(str(entry[4][0])) for entry in socket.getaddrinfo(host, None, type=socket.SOCK_STREAM)
        }
    except OSError:
        ips = set()
    del _look_ups[host]
    found.set_result(tuple(sorted(ips, key=lambda ip: (":" in ip, ip))))
