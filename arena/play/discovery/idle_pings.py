"""Pings servers without disturbing a match: those in one are left out, and none starts during a ping."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import closing

from arena.base.addresses import server_of
from arena.base.database import exclusive
from arena.core.bots.models import Bot, Kind
from arena.core.matches.leases import HeldLease, claim_idle, end_expired_leases, release_idle
from arena.core.matches.models import Claim
from arena.play.discovery.pinging import PingResult, Target, ping_all


def busy_servers() -> set[str]:
    return {server_of(key) for key in Claim.objects.values_list("key", flat=True)}


def ping_idle(targets: Sequence[Target], deadline: float) -> Iterator[list[PingResult]]:
    """As `ping_all`, but a server that is busy is skipped and has no result."""
    if not targets:
        return
    end_expired_leases()
    held_lease = HeldLease("ping")
    try:
        with exclusive():
            busy = busy_servers()
            free = [target for target in targets if target.server not in busy]
            unheard = Counter(target.server for target in free)
            keys = defaultdict(list)
            for key in Bot.objects.filter(kind=Kind.HTTP).values_list("key", flat=True).distinct():
                if server_of(key) in unheard:
                    keys[server_of(key)].append(key)
            claim_idle([key for held in keys.values() for key in held], held_lease.lease)
        # Known bots go first, so that a long scan does not keep them from their matches.
        free.sort(key=lambda target: target.server not in keys)
        with closing(ping_all(free, deadline)) as batches:
            for results in batches:
                held_lease.check()
                yield results
                unheard.subtract(result.target.server for result in results)
                done = [server for server in keys if not unheard[server]]
                if done:
                    release_idle([key for server in done for key in keys.pop(server)], held_lease.lease)
    finally:
        held_lease.end()
