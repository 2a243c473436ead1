"""A worker's part in a roll call: it opens a connection to bots that listen, and sends nothing on it.

The bot's system accepts or refuses it even while the bot thinks, and either is a sign of life.
"""

import errno
import math
from collections.abc import Callable, Iterable
from datetime import timedelta
from functools import partial

import pycurl
from django.db.models import Q
from django.utils import timezone

from arena.base.addresses import THIS_MACHINE, bracketed, own_addresses, parse_address
from arena.base.calls.loop import Loop
from arena.base.calls.outages import LONGEST_GRACE, SECONDS_OF_SILENCE
from arena.core.bots.models import Bot, Kind
from arena.core.matches.models import Claim

MOST_PROBES = 12
# A bot that serves one connection at a time has little room for more while it thinks.
SECONDS_BETWEEN_PROBES = 2


class Prober:
    def __init__(self, loop: Loop, on_heard: Callable[[], object]) -> None:
        self._loop, self._on_heard = loop, on_heard
        self._under_way: set[str] = set()
        self._answered_at = -math.inf
        self._addresses: dict[str, float] = {}
        """This machine's, each with when it last had it."""

    def note_addresses(self) -> bool:
        """Says whether this machine has lately lost one."""
        now, current = self._loop.now, own_addresses()
        self._addresses = {ip: at for ip, at in self._addresses.items() if now - at < LONGEST_GRACE}
        self._addresses |= dict.fromkeys(current, now)
        return len(self._addresses) > len(current)

    def ask(self, hard: bool) -> list[str]:
        if not hard or self._loop.now - self._answered_at < SECONDS_BETWEEN_PROBES:
            return []
        bots = {bot.key: bot for bot in _listeners()}
        for key in bots.keys() - self._under_way:
            self._probe(bots[key])
        # A lost address speaks for an outage as a second silent bot would.
        return [*bots, *[THIS_MACHINE] * self.note_addresses()]

    def _probe(self, bot: Bot) -> None:
        address, curl = parse_address(bot.url), pycurl.Curl()
        curl.setopt(pycurl.URL, f"http://{bracketed(bot.pinned_ip or address.host)}:{address.port}")
        curl.setopt(pycurl.CONNECT_ONLY, True)
        curl.setopt(pycurl.PROXY, "")
        curl.setopt(pycurl.NOSIGNAL, True)
        curl.setopt(pycurl.CONNECTTIMEOUT, SECONDS_OF_SILENCE)
        self._under_way.add(bot.key)
        self._loop.begin_transfer(curl, partial(self._on_probed, bot.key, curl))

    def _on_probed(self, key: str, curl: pycurl.Curl, code: int, description: str) -> None:
        if not code or curl.getinfo(pycurl.OS_ERRNO) == errno.ECONNREFUSED:
            self._answered_at = self._loop.now
            self._on_heard()
        curl.close()
        self._under_way.discard(key)


def _listeners() -> Iterable[Bot]:
    """Some of those on other machines that are playing or were lately there, and others each time."""
    lately = Q(last_seen__gt=timezone.now() - timedelta(seconds=LONGEST_GRACE))
    there = Bot.objects.filter(lately | Q(key__in=Claim.objects.values("key")), kind=Kind.HTTP, online=True)
    return there.exclude(key__startswith=THIS_MACHINE).order_by("?")[:MOST_PROBES]
