"""An arena's address, as an author types it on their own machine."""

from dataclasses import replace
from urllib.parse import urlsplit

from arena import USUAL_PORT
from arena.base.addresses import parse_address
from games.errors import Refusal


def arena_url(typed: str) -> str:
    """The site's root, from any of its pages' addresses. A bare host means the usual port."""
    text = typed.strip()
    if text.lower().startswith(("ws://", "wss://")):
        text = f"http{text[2:]}"
    try:
        address = parse_address(text)
    except Refusal:
        raise Refusal(
            f"{text[:60]!r} is not an arena's address. Write it like http://192.168.1.20:3100."
        ) from None
    bare = "//" not in text and ":" not in urlsplit(f"//{text}").netloc.rpartition("]")[2]
    return replace(address, port=USUAL_PORT if bare else address.port, path="", query="").url


def socket_url(arena: str) -> str:
    return f"ws{arena.removeprefix('http')}/ws/bot"
