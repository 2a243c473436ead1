"""Keeps `online`, `latency_ms` and `capacity` true for bots that connect out."""

from collections.abc import Collection, Mapping
from datetime import timedelta

from django.utils import timezone

from arena.base.database import exclusive, update_rows
from arena.base.web.room_watch import clock, roll_caller
from arena.core.bots import presence
from arena.core.bots.models import Bot, Kind
from arena.core.matches.lifecycle import announce
from arena.core.matches.models import Match
from arena.play.connected.models import Presence

SECONDS_BETWEEN_RENEWALS = 5
LIFETIME = timedelta(seconds=3 * SECONDS_BETWEEN_RENEWALS)


def record(holder: str, latencies: Mapping[int, float | None], gone: Collection[int]) -> None:
    """`latencies` has the seconds, if known, for each bot that is connected to the process `holder`."""
    expires_at = timezone.now() + LIFETIME
    with exclusive():
        Presence.objects.filter(holder=holder, bot__in=gone).delete()
        presence.set_online(Bot.objects.filter(pk__in=gone, kind=Kind.SOCKET, presence=None), False)
        stored = Bot.objects.filter(pk__in=latencies).values_list("pk", flat=True)
        Presence.objects.bulk_create(
            [Presence(bot_id=bot_id, holder=holder, expires_at=expires_at) for bot_id in stored],
            update_conflicts=True,
            update_fields=["holder", "expires_at"],
            unique_fields=["bot"],
        )
        presence.note_latencies({pk: seconds and seconds * 1000 for pk, seconds in latencies.items()})


def record_capacities(capacities: Mapping[int, int]) -> None:
    """They stay when a bot goes, since it will most likely come back as the same program."""
    stored = Bot.objects.filter(pk__in=capacities, kind=Kind.SOCKET).values_list("pk", "capacity")
    if changed := [(capacities[pk], pk) for pk, capacity in stored if capacity != capacities[pk]]:
        with exclusive():
            update_rows(Bot, ["capacity"], changed)
            announce([])


def heard_from(bot_ids: Collection[int]) -> None:
    """Only this puts a bot online: an open socket alone proves nothing."""
    presence.set_online(Bot.objects.filter(pk__in=bot_ids, kind=Kind.SOCKET), True)


def expect_returns(**_: object) -> None:
    """The players of the matches that a restart has interrupted get the grace that follows any outage."""
    if Match.unfiltered.open().exists():
        roll_caller.outages.resume(clock())


def expire(**_: object) -> None:
    unheld = Bot.objects.filter(kind=Kind.SOCKET).exclude(presence__expires_at__gt=timezone.now())
    presence.set_online(unheld, False)
