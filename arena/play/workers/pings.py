"""Asks idle bots whether they are there, from a worker's loop."""

from collections.abc import Callable, Iterable
from enum import Enum, auto
from functools import partial

from arena.base.addresses import parse_address
from arena.base.calls.client import IGNORED_BYTES, Client
from arena.base.calls.loop import Loop
from arena.core.bots.models import Bot
from arena.core.matches.leases import claim_idle, release_idle
from arena.core.matches.models import Lease
from arena.play.workers.runner import UNREACHABLE
from games.contract import Call
from games.faults import Failure

PING_SECONDS = 2


class Reach(Enum):
    NONE = auto()
    CONNECTS = auto()
    """It takes the connection and says nothing: it is frozen, or ignores paths that it does not know."""
    ANSWERS = auto()
    """With anything at all, as many bots have no /ping."""


def ping(loop: Loop, lease: Lease, bots: Iterable[Bot], then: Callable[[dict[str, Reach]], None]) -> None:
    """Calls `then` with the reach of each key. A bot that is in a match is left alone, and left out."""
    by_key = {bot.key: bot for bot in bots}
    free = claim_idle(list(by_key), lease)
    found: dict[str, Reach] = {}
    clients: dict[str, Client] = {}

    def finish() -> None:
        then(found)
        release_idle(free, lease)

    def on_reply(key: str, seconds: float, body: bytes, failure: Failure | None) -> None:
        if failure is None or failure.kind not in UNREACHABLE:
            found[key] = Reach.ANSWERS
        else:
            found[key] = Reach.CONNECTS if clients[key].connected else Reach.NONE
        clients[key].close()
        if len(found) == len(free):
            finish()

    for key in free:
        bot = by_key[key]
        clients[key] = Client(
            loop,
            parse_address(bot.url),
            PING_SECONDS,
            partial(on_reply, key),
            pinned_ip=bot.pinned_ip,
            fresh_connections=True,
        )
        clients[key].send(Call("GET", "/ping"), IGNORED_BYTES)
    if not free:
        finish()
