"""Keeps `online` and `latency_ms` true for bots that connect out."""

from collections.abc import Collection, Mapping
from datetime import timedelta

from django.utils import timezone

from arena.base.bus import feeds
from arena.base.database import exclusive, update_rows
from arena.core.bots.models import Bot, BotQuerySet, Kind
from arena.play.connected.models import Presence

SECONDS_BETWEEN_RENEWALS = 5
LIFETIME = timedelta(seconds=3 * SECONDS_BETWEEN_RENEWALS)


def record(holder: str, latencies: Mapping[int, float | None], gone: Collection[int]) -> None:
    """`latencies` has the seconds, if known, for each bot that is connected to the process `holder`."""
    expires_at = timezone.now() + LIFETIME
    with exclusive():
        Presence.objects.filter(holder=holder, bot__in=gone).delete()
        left = Bot.objects.filter(pk__in=gone, kind=Kind.SOCKET, presence=None).update(online=False)
        stored = dict(Bot.objects.filter(pk__in=latencies).values_list("pk", "latency_ms"))
        Presence.objects.bulk_create(
            [Presence(bot_id=bot_id, holder=holder, expires_at=expires_at) for bot_id in stored],
            update_conflicts=True,
            update_fields=["holder", "expires_at"],
            unique_fields=["bot"],
        )
        measured = [
            (round(seconds * 1000, 1), pk) for pk, seconds in latencies.items() if seconds is not None
        ]
        # During a freeze a change would tell who is still playing.
        frozen = set(Bot.objects.filter(event__frozen_at__isnull=False).values_list("pk", flat=True))
        changed = [
            (latency, pk) for latency, pk in measured if stored.get(pk) != latency and pk not in frozen
        ]
        update_rows(Bot, ["latency_ms"], changed)
    if left or changed:
        feeds.changed("bots")


def heard_from(bot_ids: Collection[int]) -> None:
    """Only this puts a bot online, since play that an outage has paused goes on as soon as its bots are."""
    _switch(Bot.objects.filter(pk__in=bot_ids), online=True)


def expire(**_: object) -> None:
    _switch(Bot.objects.exclude(presence__expires_at__gt=timezone.now()), online=False)


def _switch(bots: BotQuerySet, *, online: bool) -> None:
    wrong = bots.filter(kind=Kind.SOCKET, online=not online)
    # Looking first spares SQLite's one write lock.
    if wrong.exists():
        with exclusive():
            wrong.update(online=online)
        feeds.changed("bots")
