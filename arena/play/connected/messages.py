"""The messages between the arena and a connected player, as docs/distributed-play.md gives them."""

import re
from typing import Any

import orjson

from arena.base import limits
from games.contract import Message

VERSION = 1
FLOOD = "flood"
LONGEST_ID = 64

ANSWERS = ("ready", "move", "fail")
REQUESTS = ("register", "withdraw", "ping")
TYPES = ("hello", *ANSWERS, *REQUESTS)

_ID = re.compile(r"([0-9a-f]{8})\.([0-9]{1,9})")

REFUSALS = {
    "late": "That came after the deadline, so it does not count.",
    "duplicate": "That request was already answered; the first answer stands.",
    "unasked": "No such request is open. Answer `start` with `ready` and `turn` with `move`, each with its id.",
}


class Unreadable(Exception):
    """What a player sent is no message. The text says why, and repeats none of it."""


class TooLarge(Unreadable):
    def __init__(self) -> None:
        super().__init__(f"A message has at most {limits.BOT_MESSAGE_BYTES} bytes.")


class Dismissal(Exception):
    """The arena hangs up."""

    def __init__(self, reason: str, message: str, *, retry: bool = False) -> None:
        super().__init__(message)
        self.reason = reason
        self.retry = retry
        self.text = write("goodbye", reason=reason, message=message, retry=retry)


def read_last_ids(given: object) -> dict[str, int]:
    """By line, the number of the last message that a player has, from one id or a list of them.

    What is no id is ignored: the player is then sent that match from its start.
    """
    texts = given[: limits.BOT_CAPACITY] if isinstance(given, list) else [given]
    return {found[1]: int(found[2]) for text in texts if (found := _ID.fullmatch(str(text)))}


def read_capacity(given: object) -> int | None:
    """Raises `Dismissal`."""
    if given is None:
        return None
    if not re.fullmatch("[0-9]{1,9}", str(given)) or not 1 <= int(str(given)) <= limits.BOT_CAPACITY:
        words = f'"capacity", the matches that a bot holds at once, is a whole number from 1 to {limits.BOT_CAPACITY}.'
        raise Dismissal("capacity", words)
    return int(str(given))


def player_key(bot_id: int | None, match_id: int = 0, seat: int = 0) -> str:
    """Names a player on the bus: a bot by itself, a person by their seat."""
    return f"seat:{match_id}:{seat}" if bot_id is None else f"bot:{bot_id}"


def write(type_: str, /, **keys: Any) -> str:
    return orjson.dumps({"type": type_, **keys}).decode()


def refusal(request: object, reason: str, message: str = "") -> str:
    return write("refused", request=request, reason=reason, message=message or REFUSALS[reason])


def read(data: str | bytes, longest: int = limits.BOT_MESSAGE_BYTES) -> Message:
    """A player's message, with a known `type` and a usable `id`. Raises `Unreadable`."""
    raw = data.encode(errors="surrogatepass") if isinstance(data, str) else data
    if len(raw) > longest:
        raise TooLarge
    try:
        message = orjson.loads(raw)
    except orjson.JSONDecodeError:
        raise Unreadable('That is not JSON in UTF-8. Send {"type":"move","id":ID,"move":MOVE}.') from None
    deepest = limits.BOT_MESSAGE_NESTING
    if raw.count(b"[") + raw.count(b"{") > deepest and _deeper_than(message, deepest):
        raise Unreadable(f"A message nests at most {deepest} levels deep.")
    if not isinstance(message, dict) or message.get("type") not in TYPES:
        raise Unreadable(f'A message is an object whose "type" is one of {", ".join(TYPES)}.')
    given = message.setdefault("id", None)
    if not isinstance(given, str | int | None) or len(str(given)) > LONGEST_ID:
        raise Unreadable(f'An "id" is a string of at most {LONGEST_ID} characters.')
    return message


def split(data: bytes) -> list[bytes]:
    return [line for line in data.splitlines() if line.strip()]


def check_version(given: object) -> None:
    if str(given) != str(VERSION):
        raise Dismissal("version", f'This arena speaks version {VERSION} of the messages: give "version".')


def _deeper_than(value: object, levels: int) -> bool:
    if not isinstance(value, dict | list):
        return False
    inside = value.values() if isinstance(value, dict) else value
    return not levels or any(_deeper_than(each, levels - 1) for each in inside)
