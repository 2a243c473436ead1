"""The one writer of whether a bot is online, when it was last heard from, and how fast it answers.

The scan, the bot check, the workers and the connections all report here. Every write takes the `exclusive` lock:
on PostgreSQL, two transactions that changed the same bots in different orders would deadlock.
"""

from collections.abc import Mapping

from django.db.models import QuerySet
from django.utils import timezone

from arena.base.bus import feeds
from arena.base.bus.feeds import Topic
from arena.base.database import exclusive, update_rows
from arena.core.bots.models import Bot, Kind
from arena.core.events.models import Room

Latencies = Mapping[int, float | None]
"""By bot id, the milliseconds that an answer took, or `None` if it was not timed."""


def heard_from(latencies: Latencies, *, redraw: bool = True) -> None:
    """These bots have just answered."""
    if latencies:
        with exclusive():
            bots = Bot.objects.filter(pk__in=latencies)
            bots.update(last_seen=timezone.now())
            set_online(bots, True)
            note_latencies(latencies, redraw=redraw)


def set_online(bots: QuerySet[Bot], online: bool) -> None:
    changing = bots.filter(online=not online)
    # Usually nothing changes, and looking first leaves SQLite's one write lock to others.
    if changing.exists():
        with exclusive():
            if not online:
                # It may be another program that listens there next.
                changing.filter(kind=Kind.HTTP).update(latency_ms=None)
            feeds.changed(Topic.BOTS, *map(Topic.BOT.of, changing.values_list("pk", flat=True)))
            changing.update(online=online)


def note_latencies(latencies: Latencies, *, redraw: bool = True) -> None:
    """Does nothing during a freeze, when a changing latency would show which bots are still playing."""
    timed = {pk: round(ms, 2) for pk, ms in latencies.items() if ms is not None}
    if not timed or Room.get().frozen:
        return
    with exclusive():
        before = dict(Bot.objects.filter(pk__in=timed, event__frozen_at=None).values_list("pk", "latency_ms"))
        update_rows(Bot, ["latency_ms"], [(timed[pk], pk) for pk, old in before.items() if old != timed[pk]])
        # Every open lobby is drawn again, which a small change is not worth.
        if redraw and any(
            old is None or abs(timed[pk] - old) > max(2, old / 4) for pk, old in before.items()
        ):
            feeds.changed(Topic.BOTS)


def note_move_times(milliseconds: Mapping[int, float]) -> None:
    if milliseconds:
        with exclusive():
            update_rows(Bot, ["move_ms"], [(round(ms, 1), pk) for pk, ms in milliseconds.items()])


def note_check(bots: QuerySet[Bot], found_wrong: str) -> None:
    """`found_wrong` is empty for bots that have shown that they can play."""
    with exclusive():
        changing = bots.exclude(failed_check=found_wrong)
        if ids := list(changing.values_list("pk", flat=True)):
            changing.update(failed_check=found_wrong)
            feeds.changed(Topic.BOTS, *map(Topic.BOT.of, ids))


def start_unheard(bot: Bot) -> Bot:
    """For a bot that is new or has moved, before it is saved: nothing is known of it until it answers."""
    bot.online, bot.latency_ms, bot.last_seen = False, None, None
    bot.move_ms, bot.failed_check = None, ""
    return bot
