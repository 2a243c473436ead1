"""Keeps `online` and `latency_ms` true for bots that connect out."""

from collections.abc import Collection, Mapping
from datetime import timedelta

from django.db import transaction
from django.utils import timezone

from arena.bots.models import Bot, Kind
from arena.database import update_rows
from arena.distributed.models import Presence
from arena.live import feeds

SECONDS_BETWEEN_RENEWALS = 5
LIFETIME = timedelta(seconds=3 * SECONDS_BETWEEN_RENEWALS)


def record(holder: str, latencies: Mapping[int, float | None], gone: Collection[int]) -> None:
    """`latencies` has the seconds, if known, for each bot that is connected to the process `holder`."""
    expires_at = timezone.now() + LIFETIME
    with transaction.atomic():
        Presence.objects.filter(holder=holder, bot__in=gone).delete()
        changed = Bot.objects.filter(pk__in=gone, kind=Kind.SOCKET, presence=None).update(online=False)
        stored = list(Bot.objects.filter(pk__in=latencies).values_list("pk", "online", "latency_ms"))
        Presence.objects.bulk_create(
            [Presence(bot_id=bot_id, holder=holder, expires_at=expires_at) for bot_id, _, _ in stored],
            update_conflicts=True,
            update_fields=["holder", "expires_at"],
            unique_fields=["bot"],
        )
        rows = []
        for bot_id, online, known in stored:
            measured = known if (seconds := latencies[bot_id]) is None else round(seconds * 1000, 1)
            if not online or measured != known:
                rows.append((True, measured, bot_id))
        update_rows(Bot, ("online", "latency_ms"), rows)
    if changed or rows:
        feeds.changed("bots")


def expire(**_: object) -> None:
    absent = Bot.objects.filter(kind=Kind.SOCKET, online=True).exclude(
        presence__expires_at__gt=timezone.now()
    )
    if absent.exists():
        absent.update(online=False)
        feeds.changed("bots")
